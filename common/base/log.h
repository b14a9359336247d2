/* Lines on standard error that are neither errors nor warnings. */
#pragma once

#include "common/base/memory.h"

/* Prints "holdall: TEXT" as one line, with control characters escaped. */
PRINTF(1) void report(const char *format, ...);
/* The same, only under HOLDALL_DEBUG=1. */
PRINTF(1) void debug(const char *format, ...);
bool debug_is_on(void);
