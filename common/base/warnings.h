/* The one channel for warnings. Only the main thread may use it.
 *
 * A warning that repeats an earlier one is only counted. Of many with one code the first few are
 * printed, and warnings_finish says how many more there were. */
#pragma once

#include "common/base/error.h"

struct warning {
	const char *code; /* such as "set-id"; one for each kind of warning */
	const char *message;
	const char *cure; /* may be empty */
	size_t count;
};
typedef VECTOR(struct warning) warning_list;

/* Prints "holdall: warning: MESSAGE; CURE" on standard error. `code` must be a constant. */
PRINTF(3) void warn(const char *code, struct cure advice, const char *format, ...);
/* For a failure that the caller can go on after. */
void warn_of_error(const char *code, const struct error *err);

/* Each different warning so far, in order. */
const warning_list *warnings_so_far(void);
/* Says how many were not printed, and forgets them all. */
void warnings_finish(void);
