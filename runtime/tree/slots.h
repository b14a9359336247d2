/* Writes a tree's location into the few files that must name it by an absolute path: each
 * program's PT_INTERP, and holdall's own shim. */
#pragma once

#include "runtime/format/manifest.h"

/* For a tree that nothing runs from yet: changes the files in place. */
int slots_fill(const struct manifest *manifest, int dir_fd, const char *root, struct error *err);

/* For an extracted tree that has moved: replaces each file with a changed copy, and leaves alone
 * those that the user has since removed or replaced. */
int slots_refill(const struct manifest *manifest, int dir_fd, const char *root, struct error *err);
