/* Errors. Each names the object, the cause and, if there is one, the cure.
 *
 * A function that can fail takes the error last and returns a negative value. Callers add
 * context, and main prints it once. Code that must tell causes apart reads `kind` and `errnum`,
 * never the message. */
#pragma once

#include "common/base/memory.h"

#include <errno.h>

enum error_kind {
	ERROR_OTHER,
	ERROR_SYSTEM, /* a system call failed; see `errnum` */
	/* The rest are the fault of a bundle's file, so no other cache or folder would help. */
	ERROR_BUNDLE_UNREADABLE,
	ERROR_BUNDLE_TRUNCATED,
	ERROR_BUNDLE_DAMAGED,
	ERROR_BUNDLE_TOO_NEW,
};

/* What the user can do. It has a type of its own so that it cannot be taken for the message. */
struct cure {
	char text[2048];
};

#define NO_CURE ((struct cure){ "" })
/* Formats a cure, and keeps errno. */
PRINTF(1) struct cure cure(const char *format, ...);

struct error {
	enum error_kind kind;
	int errnum; /* 0 unless a system call failed */
	char message[6144];
	struct cure cure;
};

PRINTF(3) void error_set(struct error *err, struct cure advice, const char *format, ...);
/* The message gets ": " and the description of `errnum` at its end. */
PRINTF(4)
void error_set_errno(struct error *err, int errnum, struct cure advice, const char *format, ...);
/* Puts "CONTEXT: " before the message. */
PRINTF(2) void error_add_context(struct error *err, const char *format, ...);
/* Adds to the cure that is there, if any. */
PRINTF(2) void error_add_cure(struct error *err, const char *format, ...);

/* The same as expressions worth -1, for `return fail(...)`. */
#define fail(...) (error_set(__VA_ARGS__), -1)
#define fail_errno(err, ...) (error_set_errno(err, errno, __VA_ARGS__), -1)
#define fail_in(...) (error_add_context(__VA_ARGS__), -1)
#define fail_with_cure(...) (error_add_cure(__VA_ARGS__), -1)

bool error_is_bundles_fault(const struct error *err);
/* Prints "holdall: MESSAGE; CURE" on standard error. */
void error_print(const struct error *err);
