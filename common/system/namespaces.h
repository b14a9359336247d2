/* Gives this process a root of its own. The order of calls:
 *
 *   1. namespace_unshare_mounts, or namespace_map_ids in a child of clone(CLONE_NEWUSER | ...)
 *   2. namespace_enter_empty_root
 *   3. namespace_bind, for each part of the old root that the new one shows
 *   4. namespace_leave_old_root, unless the old root is to stay reachable
 *
 * The process must have one thread. Errors have an errnum and no cure, which the caller adds. */
#pragma once

#include "common/base/error.h"

#include <sys/types.h>

/* Moves into a new mount namespace. It adds a user namespace, with the same ids inside, only if
 * the process may not do without: in one, root loses its rights over other users' files. */
int namespace_unshare_mounts(struct error *err);
/* Maps one user and one group to themselves. Read them before the user namespace is made: inside
 * it they are "nobody" until they are mapped. */
int namespace_map_ids(uid_t user, gid_t group, struct error *err);

/* Makes an empty tmpfs the root and the working directory, with the old root mounted at the
 * absolute path `old_root`. No later mount reaches another namespace. /proc must exist. */
int namespace_enter_empty_root(const char *old_root, struct error *err);
/* Shows the file or folder `from`, with the mounts under it, at `to`, and makes that mount point
 * if it is missing. `flags` is 0 or any of MS_RDONLY, MS_NOSUID and MS_NODEV. */
int namespace_bind(const char *from, const char *to, unsigned long flags, struct error *err);
/* Unmounts the old root and removes its mount point. */
int namespace_leave_old_root(const char *old_root, struct error *err);
