/* Where the broker sees calls on files, init also traces each thread from its first brokered call
 * on. That does two things which the listener cannot:
 *
 * - It gives a call another path. The thread makes the call itself, so Landlock checks it.
 * - It restarts a call that a signal interrupted while it waited for the broker. Programs do not
 *   expect EINTR from stat.
 *
 * No protection rests on it. A thread that something else traces does without both. */
#pragma once

#include "common/base/memory.h"

#include <sys/types.h>

struct broker;
struct broker_call;

enum rewrite_stage {
	REWRITE_ASKED, /* the thread is to stop, and then to make the call again */
	REWRITE_IN_CALL, /* it has the new arguments */
	REWRITE_RELEASE, /* no rewrite: it is to stop so that a debugger can have it */
};

/* New arguments for one call. All zeros changes nothing. */
struct rewrite {
	struct {
		int argument;
		uint64_t value; /* or where in `data` the argument is to point */
		bool is_pointer;
	} changes[3];
	size_t count;
	byte_buffer data;
	/* If set, the thread makes an ioctl in the call's place, and gets `result` from it. */
	bool becomes_ioctl;
	int result;

	/* The tracer's own */
	enum rewrite_stage stage;
	pid_t thread;
	int number;
	uint64_t arguments[6];
	bool is_32_bit;
};
typedef VECTOR(struct rewrite) rewrite_list;

void rewrite_add_data(struct rewrite *rewrite, int argument, const void *data, size_t size);
void rewrite_add_value(struct rewrite *rewrite, int argument, uint64_t value);
void rewrite_free(struct rewrite *rewrite);

void tracer_attach(pid_t thread);
/* The answer that makes the call go on with the new arguments, which takes the rewrite's data.
 * It is BROKER_CONTINUE if there are none, or if init does not trace the thread. */
int64_t tracer_continue_with(const struct broker_call *call, struct rewrite *rewrite);
/* Whether this is the call with its new arguments. */
bool tracer_has_rewritten(const struct broker_call *call);
/* The answer to a ptrace call that wants a thread. */
int64_t tracer_make_way(const struct broker_call *call);
/* Takes each status from waitpid. True if it was only a stop for the tracer. */
bool tracer_handle_status(struct broker *broker, pid_t thread, int status);
