/* The functions that change a file's mode, owner, times or extended attributes. The owner of the
 * cached tree may call them whatever its modes are, so every user needs these wrappers. */
#define WRAPPER_GROUP "attributes"
#include "runtime/redirect/forward.h"

/* clang-format off */
FORWARD(chmod, PATH_FIRST, CHANGES)
FORWARD(lchmod, PATH_FIRST, CHANGES_NAME)
FORWARD(fchmod, OPEN_FILE, CHANGES)
FORWARD(fchmodat, DIR_AND_PATH, CHANGES, FLAGS(4, AT))

EACH_I386_VERSION(DEFINE_FORWARDER, chown, PATH_FIRST, CHANGES)
FORWARD(lchown, PATH_FIRST, CHANGES_NAME)
FORWARD(fchown, OPEN_FILE, CHANGES)
FORWARD(fchownat, DIR_AND_PATH, CHANGES, FLAGS(5, AT))

FORWARD(setxattr, PATH_FIRST, CHANGES)
FORWARD(lsetxattr, PATH_FIRST, CHANGES_NAME)
FORWARD(fsetxattr, OPEN_FILE, CHANGES)
FORWARD(removexattr, PATH_FIRST, CHANGES)
FORWARD(lremovexattr, PATH_FIRST, CHANGES_NAME)
FORWARD(fremovexattr, OPEN_FILE, CHANGES)

FORWARD(utime, PATH_FIRST, CHANGES)
FORWARD(utimes, PATH_FIRST, CHANGES)
FORWARD(lutimes, PATH_FIRST, CHANGES_NAME)
FORWARD(futimes, OPEN_FILE, CHANGES)
FORWARD(futimens, OPEN_FILE, CHANGES)
FORWARD(futimesat, DIR_AND_PATH, CHANGES)
FORWARD(utimensat, DIR_AND_PATH, CHANGES, FLAGS(4, AT))
#ifdef __i386__
/* With a 64-bit time_t: glibc's names, and then musl's. */
FORWARD(__utime64, PATH_FIRST, CHANGES)
FORWARD(__utimes64, PATH_FIRST, CHANGES)
FORWARD(__lutimes64, PATH_FIRST, CHANGES_NAME)
FORWARD(__futimes64, OPEN_FILE, CHANGES)
FORWARD(__futimens64, OPEN_FILE, CHANGES)
FORWARD(__futimesat64, DIR_AND_PATH, CHANGES)
FORWARD(__utimensat64, DIR_AND_PATH, CHANGES, FLAGS(4, AT))
FORWARD(__utimes_time64, PATH_FIRST, CHANGES)
FORWARD(__lutimes_time64, PATH_FIRST, CHANGES_NAME)
FORWARD(__futimes_time64, OPEN_FILE, CHANGES)
FORWARD(__futimens_time64, OPEN_FILE, CHANGES)
FORWARD(__futimesat_time64, DIR_AND_PATH, CHANGES)
FORWARD(__utimensat_time64, DIR_AND_PATH, CHANGES, FLAGS(4, AT))
#endif
/* clang-format on */
