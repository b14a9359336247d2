#pragma once

#include "bundler/link/library_path.h"

/* Fills in the launch record of a finished tree. Its strings go into the tree's pool. It keeps the
 * `mounts` that are there. */
void launch_record_make(struct tree *tree, const struct search_changes *changes,
			struct launch *launch);
