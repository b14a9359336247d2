/* Whether a cached tree may still be run. A first start does not wait for the disk, so a tree is
 * believed only during the boot that wrote it, until a later one has compared it with the bundle.
 */
#pragma once

#include "common/format/bundle.h"

/* For a tree that is about to be published. */
int soundness_mark_fresh(int dir_fd);
/* A few system calls, but for once after a reboot and once a day. */
bool tree_is_sound(struct bundle *bundle, int dir_fd, const char *root);
