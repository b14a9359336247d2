/* The broker runs in init, and answers the system calls that the filter cannot judge because they
 * depend on a path, an address or a process id.
 *
 * Where the broker is the only guard, it copies the path or address, checks the copy and makes the
 * call itself. Were the kernel to continue the call, another thread could change the memory after
 * the check. Where Landlock or the mounts check the call anyway, the kernel continues it. */
#pragma once

#include "runtime/sandbox/broker_connections.h"
#include "runtime/sandbox/broker_move.h"
#include "runtime/sandbox/broker_segments.h"
#include "runtime/sandbox/broker_terminals.h"
#include "runtime/sandbox/filter.h"
#include "runtime/sandbox/tracer.h"

struct broker {
	const struct confinement *confinement;
	struct verdicts verdicts;
	int listener;
	int channel; /* for notes to the supervisor */

	/* The rest starts as zeros. */
	struct connections connections;
	struct last_move last_move;
	segment_list segments;
	terminal_list terminals;
	rewrite_list rewrites;
};

enum broker_support broker_support(void);
int broker_start(struct broker *broker, struct error *err);
/* Takes one call from the listener and answers it. It fails only if the listener does. */
int broker_serve(struct broker *broker, struct error *err);
/* Removes what the broker has made on the host, once the sandbox is empty. */
void broker_finish(struct broker *broker);
