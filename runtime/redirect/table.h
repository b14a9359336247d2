/* The table that says which absolute paths lead into the tree. The packer writes it.
 *
 * It is a 32-bit count, that many 32-bit offsets in the order of their keys, and at each offset a
 * key and its candidates: strings that each end with a zero, and then an empty one. The first
 * candidate that exists wins, or else the last. A candidate is a host path, or "@" and a path in
 * the tree. A key is one of:
 *
 *   /path     that path
 *   /path/    all that lies under it; the rest is appended to each candidate
 *   x/path    that path, when it is run or loaded
 *   ~/path/   the same as /path/, under the caller's HOME
 *   @/path    a path in the tree, for which the host may have something better
 *   =name     a setting */
#pragma once

#include "common/format/layout.h"

#define REDIRECT_TABLE TREE_PRIVATE "/redirects"
/* Links to the programs that can be started by name. */
#define REDIRECT_NAMES TREE_PRIVATE "/bin"

#define REDIRECT_IN_TREE '@'
#define REDIRECT_TO_RUN 'x'
#define REDIRECT_IN_HOME '~'

/* Settings. Each is followed by the machine's name. */
#define REDIRECT_CHARSETS "=charsets-" /* the folder of glibc's conversion modules */
#define REDIRECT_LOCALES "=locales-" /* the folder of the C.UTF-8 locale */
#define REDIRECT_NAME_SERVICES "=name-services-" /* no candidates */
