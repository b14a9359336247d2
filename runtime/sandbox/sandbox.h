/* Runs a program in a sandbox. docs/sandbox.md has the threat model.
 *
 * There are three main processes, each the parent of the next:
 *
 *   supervisor.c          the calling process; forwards signals, and exits as the program does
 *   init.c                sets up the back end, runs the broker, and kills what is left at the end
 *   sandboxed_process.c   drops its rights, and executes the program
 */
#pragma once

#include "common/format/launch.h"
#include "runtime/sandbox/policy.h"

enum { EXIT_SANDBOX_FAILED = 125 };

struct sandboxed {
	const struct policy *policy;
	const char *root; /* the unpacked tree */
	const string_list
		*host_files; /* that it may read, beyond the policy's: libraries, and the bundle */
	const struct launch *launch;
	bool explains; /* at the end, list what was denied */
	const char *option_prefix; /* of the caller's "allow" and "explain", for messages */
	/* Runs in the sandboxed process. It returns an exit status if it cannot execute the
	 * program. */
	int (*start)(void *context);
	void *context;
};

/* Exits as the program does. It returns only on an error: no back end can enforce the policy, or
 * the sandbox failed while the program ran, which ends the program. */
int sandbox_run(const struct sandboxed *program, struct error *err);
