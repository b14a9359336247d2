/* Runs one of the host's tools, such as rpm or ssh-keygen, and reads what it prints. */
#pragma once

#include "common/base/memory.h"

#include <stdio.h>

/* The line has no newline, and may be changed. It is valid only during the call. */
typedef void line_visitor(void *context, char *line);

struct child {
	const char *const *arguments; /* ends with a null; the first is looked up on PATH */
	const char *const
		*variables; /* KEY=VALUE, over the caller's; ends with a null, or is null */
	const char *folder; /* to run in; or null */
	/* Writes its standard input, before any output is read; may be null. It returns -1 with
	 * errno set if it cannot get the bytes. A child that stops reading is no such failure. */
	int (*feed)(void *context, FILE *input);
	line_visitor *visit; /* for each line of its standard output; may be null */
	void *context;
};

/* Returns its exit status, 128 plus the signal that ended it, or -1 with errno set if it cannot be
 * started or fed. `*complaints` gets its standard error, for the caller to free. */
int child_run(const struct child *child, char **complaints);
