/* Gathering by package. Roles spread in a circle until nothing changes: from a packed file to its
 * package, from a package to those that it depends on, and from a package to its files. */
#pragma once

#include "bundler/gather/gatherer.h"

extern const struct gatherer members_gatherer, dependencies_gatherer, package_files_gatherer,
	own_folders_gatherer;
