/* glibc opens its locales, conversion modules and time zones out of our sight, and only variables
 * can point it elsewhere. So it gets one for the length of a call, which no child inherits. */
#pragma once

#include <stdbool.h>

/* Until temporary_variable_unset, `name` has this value and other threads that set one wait. With
 * `keeps_callers`, the caller's value follows after a colon. Returns false, and needs no end, if
 * memory is short. */
bool temporary_variable_set(const char *name, const char *value, bool keeps_callers);
void temporary_variable_unset(void);
