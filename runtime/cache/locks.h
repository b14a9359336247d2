/* Locks only save work and protect running programs: the cache stays correct without them. */
#pragma once

enum lock_result { LOCK_TAKEN, LOCK_BUSY, LOCK_UNSUPPORTED };

/* Tries for an exclusive lock, which lasts until `*fd` is closed. `*fd` is -1 unless it is
 * taken. A file that cannot be opened counts as unsupported, with errno set. */
enum lock_result lock_try(const char *path, int open_flags, int *fd);
