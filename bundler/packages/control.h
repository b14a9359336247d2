/* A paragraph in Debian's control format, as in a .deb, and its lists of related packages. */
#pragma once

#include "common/base/memory.h"

/* In a database that holdall wrote: a program that the install script would have run. */
#define PASSED_OVER_FIELD "Holdall-Passed-Over"

/* The value of a field, with its lines joined; "" if there is none. For the caller to free. */
NEVER_NULL char *control_field(const char *paragraph, const char *name);
/* "a (>= 1) | b, c" gives "a (>= 1) | b" and "c". */
void control_list_groups(const char *field, struct pool *pool, string_list *groups);
/* "a (>= 1) | b:any, c" gives "a", "b" and "c". */
void control_list_names(const char *field, struct pool *pool, string_list *names);
/* Whether the package has that name, or provides it. */
bool control_answers_to(const char *paragraph, const char *name);
bool control_is_package_name(const char *text);
