/* Finds the origin's file for a path that a run has looked for in vain. */
#pragma once

#include "bundler/experiment/subject.h"

/* For a missing path, with its links resolved as far as they exist. A program that starts from its
 * own location looks in the tree for what lies beside its original. Null if there is none. */
const struct source_path *substitute_for_missing(const struct subject *subject, const char *path);
/* For the real path of a folder in the tree: the original, if that holds the same names and more.
 */
const struct source_path *substitute_for_folder(const struct subject *subject, const char *real);
