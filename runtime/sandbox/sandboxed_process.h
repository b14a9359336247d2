/* The sandboxed process, from its fork until it executes the program. init calls both functions. */
#pragma once

#include "runtime/sandbox/filter.h"
#include "runtime/sandbox/relays.h"
#include "runtime/sandbox/setup.h"

struct sandboxed_process {
	pid_t pid;
	int channel;
	struct verdicts verdicts; /* of its filter */
	int listener; /* on which its brokered calls arrive, or -1 */
};

/* Returns once the process is confined and waits. The caller loses its capabilities too. After a
 * failure the caller must kill the process, if `pid` is positive. */
int sandboxed_process_create(struct sandboxed_process *process, const struct setup *setup,
			     const struct relays *relays, struct error *err);
/* Lets it execute the program. */
int sandboxed_process_start(struct sandboxed_process *process, struct error *err);
