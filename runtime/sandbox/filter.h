/* Decides what each class of system call gets, and installs the filter. */
#pragma once

#include "runtime/sandbox/call_classes.h"
#include "runtime/sandbox/confinement.h"

struct verdicts {
	uint32_t of[CLASS_COUNT]; /* as seccomp's return values */
};

/* What the keeper can do for the program. */
enum brokerage {
	BROKER_NOTHING,
	BROKER_CALLS,
	BROKER_CONNECTIONS, /* too: it can borrow the program's sockets */
};

struct verdicts filter_decide(const struct confinement *confinement, enum brokerage brokerage);
/* Gives the descriptor on which brokered calls arrive, 0 if none will, or -1. */
int filter_install(const struct verdicts *verdicts);
