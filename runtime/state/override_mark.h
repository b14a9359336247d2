/* How a process knows which set of the host's libraries its start chose (runtime/gpu/overrides.h).
 *
 * The choice must reach every descendant, through host programs and cleared environments too, and
 * no other process. So it is kept in the soft limit RLIMIT_LOCKS, which is inherited and which
 * Linux has not enforced since 2.4. A start that needs no set leaves the limit alone.
 *
 * The shim reads it in every process, so this needs no libc. */
#pragma once

#include <stdint.h>

/* The limit's upper half. Its lower half is the set's id. */
#define OVERRIDE_MARK 0x686f6c64U
/* The set's folder has this name, followed by the id in 8 hex digits. */
#define OVERRIDE_SET_PREFIX "set-"
