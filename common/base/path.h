/* Paths as text. Only path_absolute and path_in_variable look at the system. A `char *` result is
 * the caller's to free. */
#pragma once

#include "common/base/memory.h"

/* What follows the last slash. It points into `path`. */
const char *path_name(const char *path);
/* "/" for a top-level path, "" for a bare name. */
NEVER_NULL char *path_folder(const char *path);
NEVER_NULL char *path_join(const char *folder, const char *name);
/* Null, with errno set, if the working directory is gone. */
char *path_absolute(const char *path);
/* An environment variable if it is an absolute path, as the XDG rules ask; else null. */
const char *path_in_variable(const char *name);
/* If `path` is `folder` or lies under it, the rest ("" or "/..."); else null. */
const char *path_under(const char *path, const char *folder);
/* Drops ".", ".." and repeated slashes from an absolute path, as if no part were a link. */
NEVER_NULL char *path_normal(const char *path);
/* The way from `folder` to `path`, both absolute and normal. */
NEVER_NULL char *path_relative(const char *folder, const char *path);
/* How many parts a normal path has. */
size_t path_depth(const char *path);
/* Whether a link in a folder `depth` below a root is sure to stay under that root: it is
 * relative, and climbs only at its start, where no other link can have led elsewhere. */
bool path_link_stays_inside(const char *target, size_t depth);
/* Whether a loader reads `path` as one folder; they split at or expand some characters. */
bool path_suits_loader(const char *path);
/* Whether one of the shell patterns, in a list that ends with a null, matches the path or a folder
 * above it. A star crosses slashes. */
bool path_matches_any(const char *path, const char *const *patterns);
/* A copy of a text in which each mention of the path `from`, or of one under it, says `to`. */
NEVER_NULL char *path_replace_in(const char *text, const char *from, const char *to);
