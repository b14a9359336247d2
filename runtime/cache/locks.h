/* Locks only save work and protect running programs: the cache stays correct without them. */
#pragma once

#include <stdbool.h>

enum lock_result { LOCK_TAKEN, LOCK_BUSY, LOCK_UNSUPPORTED };

/* Tries for an exclusive lock, which lasts until `*fd` is closed. `*fd` is -1 unless it is
 * taken. A file that cannot be opened counts as unsupported, with errno set. */
enum lock_result lock_try(const char *path, int open_flags, int *fd);

/* Whether the path is on a network file system that is mounted to keep its locks on this host. */
bool locks_miss_other_hosts(const char *path);
