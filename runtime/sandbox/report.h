/* What the supervisor says when the program has ended: what was denied, which files are lost, and
 * after a failure how to learn more. */
#pragma once

#include "runtime/sandbox/advice.h"
#include "runtime/sandbox/sandbox.h"

struct report_line {
	enum note_kind kind;
	const char *subject;
	struct advice advice; /* for a denial */
};

/* All zeros is the empty one. */
struct run_report {
	VECTOR(struct report_line) lines;
	size_t denials;
	bool is_cut_short;
	struct pool pool;
};

void report_add(struct run_report *run, const struct sandboxed *program, enum note_kind kind,
		const char *subject);
/* `status` is as from waitpid. */
void report_print(const struct run_report *run, const struct sandboxed *program, int status);
void report_free(struct run_report *run);
