/* The functions whose arguments say whether they read or write. */
#define WRAPPER_GROUP "opens"
#include "runtime/redirect/forward.h"

#define OPEN PATH_FIRST, FLAGS(2, OPEN)
#define OPENAT DIR_AND_PATH, FLAGS(3, OPEN)
#define FOPEN PATH_FIRST, FLAGS(2, FOPEN), RETURNS_POINTER
#define ACCESS PATH_FIRST, FLAGS(2, ACCESS)

/* clang-format off */
FORWARD_BOTH(open, OPEN)
FORWARD_BOTH(__open, OPEN)
FORWARD(__open_2, OPEN)
FORWARD(__open64_2, OPEN)
FORWARD_BOTH(openat, OPENAT)
FORWARD(__openat_2, OPENAT)
FORWARD(__openat64_2, OPENAT)
FORWARD(openat2, DIR_AND_PATH, FLAGS(3, OPENAT2))

EACH_I386_VERSION(DEFINE_FORWARDER, fopen, FOPEN)
EACH_I386_VERSION(DEFINE_FORWARDER, _IO_fopen, FOPEN)
FORWARD(fopen64, FOPEN)
FORWARD_BOTH(freopen, FOPEN, .stream = 3)
FORWARD(setmntent, FOPEN)
FORWARD(__setmntent, FOPEN)
/* Old libstdc++ opens a file stream with this. */
EACH_I386_VERSION(DEFINE_FORWARDER, _IO_file_fopen, .path = 2, FLAGS(3, FOPEN), RETURNS_POINTER)

FORWARD(access, ACCESS)
FORWARD(eaccess, ACCESS)
FORWARD(euidaccess, ACCESS)
FORWARD(faccessat, DIR_AND_PATH, FLAGS(3, ACCESS))
/* clang-format on */
