/* glibc opens its locales, conversion modules and time zones out of our sight, and only variables
 * can point it elsewhere. So it is lent one for the length of a call, which no child inherits. */
#pragma once

#include <stdbool.h>

/* Until loan_end, `name` has this value and other loans wait. With `keeps_callers`, the caller's
 * value follows after a colon. Returns false, and needs no end, if memory is short. */
bool loan_begin(const char *name, const char *value, bool keeps_callers);
void loan_end(void);
