/* The seccomp filter: decides what each class of system call gets, and installs that. */
#pragma once

#include "runtime/sandbox/call_classes.h"
#include "runtime/sandbox/confinement.h"

#include <linux/seccomp.h>

struct verdicts {
	uint32_t of[CLASS_COUNT]; /* as seccomp's return values */
	/* Once the broker has taken a call, signals wait for the answer. Otherwise a signal takes
	 * the call back, even if the broker has done its work. filter_install sets this. */
	bool holds_signals;
};

/* How much of the broker works on this host. */
enum broker_support {
	BROKER_NONE,
	BROKER_WITHOUT_CONNECT, /* it cannot copy the program's sockets */
	BROKER_FULL,
};

/* For the sandboxed process, whose streams count. */
struct verdicts filter_decide(const struct confinement *confinement, enum broker_support support);
bool filter_allows_local_connections(const struct verdicts *verdicts);
/* `listener` gets the descriptor on which brokered calls arrive, or -1 if none will. */
int filter_install(struct verdicts *verdicts, int *listener, struct error *err);
