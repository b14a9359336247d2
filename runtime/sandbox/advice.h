/* Which grant would have allowed what the sandbox denied. It runs outside, and looks at the host.
 */
#pragma once

#include "runtime/sandbox/notes.h"
#include "runtime/sandbox/sandbox.h"

struct advice {
	char *what; /* such as "reading /etc/motd" */
	char *grant; /* a word for --allow; null if the call would fail without the sandbox too */
	bool is_routine; /* a read of the system's files, which most programs can do without */
};

struct advice advice_for(const struct sandboxed *program, enum note_kind kind, const char *subject);
void advice_free(struct advice *advice);
