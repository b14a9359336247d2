/* A signal does not say whether it was sent to one process or to its group. If it went to the
 * group, the program has it already. The witness is an idle member of that group, which the
 * supervisor asks. The kernel signals a group's newest member first, so it has its copy by then. */
#pragma once

#include "runtime/sandbox/signals.h"

#include <sys/types.h>

struct witness {
	pid_t pid;
	int channel;
};
#define NO_WITNESS ((struct witness){ .channel = -1 })

/* The witness does not keep `inits_channel` open, nor the standard streams. */
int witness_start(struct witness *witness, int inits_channel, struct error *err);
/* False also if the witness is gone. */
bool witness_has_had(const struct witness *witness, const struct signalfd_siginfo *signal);
void witness_stop(struct witness *witness);
