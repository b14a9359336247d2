/* An interpreter may load any package of its environment, so the environment is packed whole. */
#pragma once

#include "bundler/gather/gatherer.h"

extern const struct gatherer environments_gatherer, environment_files_gatherer, editables_gatherer,
	slim_gatherer;

/* For this folder's files: appends the folders and files at an environment's top that belong to it.
 */
void environment_list_parts(const struct gathering *so_far, const struct source_path *top,
			    source_path_list *parts);
