/* The functions that only read a path. */
#define WRAPPER_GROUP "reads"
#include "runtime/redirect/forward.h"

/* clang-format off */
FORWARD_BOTH(stat, PATH_FIRST, ASKS, .status = 2)
FORWARD_BOTH(lstat, PATH_FIRST, ASKS, .status = 2)
FORWARD_BOTH(fstat, OPEN_FILE, .status = 2)
FORWARD_BOTH(fstatat, DIR_AND_PATH, ASKS, .status = 3)
FORWARD(statx, DIR_AND_PATH, ASKS, .extended_status = 5)
/* Before glibc 2.33, programs called these, with the structure's version first. */
FORWARD_BOTH(__xstat, .path = 2, ASKS, .status = 3)
FORWARD_BOTH(__lxstat, .path = 2, ASKS, .status = 3)
FORWARD_BOTH(__fxstat, .dir = 2, .status = 3)
FORWARD_BOTH(__fxstatat, .dir = 2, .path = 3, ASKS, .status = 4)

FORWARD_BOTH(statfs, PATH_FIRST, ASKS)
FORWARD(__statfs, PATH_FIRST, ASKS)
FORWARD_BOTH(statvfs, PATH_FIRST, ASKS)
FORWARD(pathconf, PATH_FIRST)
FORWARD(getxattr, PATH_FIRST)
FORWARD(lgetxattr, PATH_FIRST)
FORWARD(listxattr, PATH_FIRST)
FORWARD(llistxattr, PATH_FIRST)
FORWARD(ftok, PATH_FIRST)
FORWARD(name_to_handle_at, DIR_AND_PATH)
FORWARD(inotify_add_watch, .path = 2)

FORWARD(readlink, PATH_FIRST, ASKS)
FORWARD(readlinkat, DIR_AND_PATH, ASKS)
FORWARD(__readlink_chk, PATH_FIRST, ASKS)
FORWARD(__readlinkat_chk, DIR_AND_PATH, ASKS)

FORWARD(chdir, PATH_FIRST)
FORWARD(utmpname, PATH_FIRST)
FORWARD(utmpxname, PATH_FIRST)

#ifdef __i386__
/* The mask before the folder takes two words. */
FORWARD(fanotify_mark, .dir = 5, .path = 6)
/* With a 64-bit time_t: glibc's names, and then musl's. */
FORWARD(__stat64_time64, PATH_FIRST, ASKS, .status = 2)
FORWARD(__lstat64_time64, PATH_FIRST, ASKS, .status = 2)
FORWARD(__fstat64_time64, OPEN_FILE, .status = 2)
FORWARD(__fstatat64_time64, DIR_AND_PATH, ASKS, .status = 3)
FORWARD(__stat_time64, PATH_FIRST, ASKS, .status = 2)
FORWARD(__lstat_time64, PATH_FIRST, ASKS, .status = 2)
FORWARD(__fstat_time64, OPEN_FILE, .status = 2)
FORWARD(__fstatat_time64, DIR_AND_PATH, ASKS, .status = 3)
#else
FORWARD(fanotify_mark, .dir = 4, .path = 5)
#endif
/* clang-format on */
