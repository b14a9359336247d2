/* Runs a program confined, while this process stands in for it: see docs/sandbox.md. */
#pragma once

#include "runtime/sandbox/policy.h"

struct sandboxed {
	const struct policy *policy;
	const char *root; /* the tree */
	const string_list *host_files; /* that it may read, beyond the policy's */
	/* Runs inside. It returns an exit status if it cannot become the program. */
	int (*start)(void *context);
	void *context;
};

/* Ends as the program does. It returns only if no back end can give what was asked. */
int sandbox_run(const struct sandboxed *program, struct error *err);
