/* The broker runs in init, and answers the system calls that the filter cannot judge because they
 * depend on a path, an address or a process id.
 *
 * If a call depends on the program's memory, the broker copies that, checks the copy and makes the
 * call itself. Were the kernel to continue the call, another thread could change the memory after
 * the check. */
#pragma once

#include "runtime/sandbox/filter.h"

struct broker {
	const struct confinement *confinement;
	struct verdicts verdicts;
	int listener;
};

enum broker_support broker_support(void);
/* Takes one call from the listener and answers it. It fails only if the listener does. */
int broker_serve(const struct broker *broker, struct error *err);
