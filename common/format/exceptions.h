/* The ways in which a bundle's process differs from the installed program's. */
#pragma once

#include "common/format/launch.h"

struct exception {
	const char *kind; /* for scripts: see docs/running.md */
	const char *subject; /* a variable's or a command's name; may be empty */
	const char *text;
};
typedef VECTOR(struct exception) exception_list;

/* Appends them, with their strings in `pool`. */
void launch_list_exceptions(const struct launch *launch, struct pool *pool, exception_list *list);
