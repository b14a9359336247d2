/* Errors, warnings and debug lines. Each names the object, the cause and, if any, the cure.
 *
 * A function that can fail takes the error last and returns a negative value. Callers add
 * context, and main prints it once. "%m" in a format is the current errno. */
#pragma once

#include "runtime/base/memory.h"

struct error {
	int code; /* errno at the time, for callers that tell causes apart */
	char text[6144];
};

PRINTF(2) void error_set(struct error *err, const char *format, ...);
/* Puts "CONTEXT: " before the text. */
PRINTF(2) void error_add_context(struct error *err, const char *format, ...);
/* Puts "; CURE" after the text. */
PRINTF(2) void error_add_cure(struct error *err, const char *format, ...);

/* The same three as expressions worth -1, for `return fail(...)`. */
#define fail(...) (error_set(__VA_ARGS__), -1)
#define fail_in(...) (error_add_context(__VA_ARGS__), -1)
#define fail_with_cure(...) (error_add_cure(__VA_ARGS__), -1)

/* Prints "holdall: TEXT" on standard error as one line, with control characters escaped. */
PRINTF(1) void report(const char *format, ...);
/* The same, only under HOLDALL_DEBUG=1. */
PRINTF(1) void debug(const char *format, ...);
