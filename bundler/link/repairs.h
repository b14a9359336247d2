#pragma once

#include "bundler/link/library_path.h"

/* Closes the ways by which a loader would reach the host: its own defaults, and the absolute
 * paths in the files that it loads. It also makes the `changes`. No other file is touched. */
int repairs_add(struct tree *tree, const struct search_changes *changes, struct error *err);
