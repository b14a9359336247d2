/* The supervisor: the process that the caller started. It stays outside the sandbox, forwards
 * signals to init, and stops or exits as the program does. */
#pragma once

#include "runtime/sandbox/setup.h"

enum supervisor_result {
	/* The program has not started, so another back end may be tried. */
	SUPERVISOR_NOT_STARTED,
	/* The program may have started, and has been killed. It must not run a second time. */
	SUPERVISOR_FAILED,
};

/* Runs the program with the back end that `setup` names. It returns only with an error. */
enum supervisor_result supervisor_run(const struct setup *setup, struct error *err);
