/* One system call that waits for the broker, and access to the thread that made it.
 *
 * In the broker's files a result is as the kernel gives it: a number, or a negated errno. */
#pragma once

#include "runtime/sandbox/broker.h"

#include <sys/ioctl.h>
#include <sys/types.h>

struct broker_call {
	const struct broker *broker;
	enum operation operation;
	uint64_t id;
	pid_t thread;
	uint64_t arguments[6];
	int memory; /* the thread's /proc/ID/mem, or -1 */
};

/* Two more results: the kernel is to continue the call itself, or a helper process will answer. */
#define BROKER_CONTINUE INT64_MIN
#define BROKER_DEFERRED (INT64_MIN + 1)

/* An ioctl on the listener; -1 and errno on failure. */
int broker_control(const struct broker *broker, unsigned long request, void *argument);

/* Sets `memory`, which the caller closes; -1 on failure. */
int broker_call_open_memory(struct broker_call *call);
int broker_call_answer(const struct broker_call *call, int64_t result, struct error *err);
/* Copies a descriptor into the program, and gives its number there. */
int broker_call_give_fd(const struct broker_call *call, int fd, bool closes_on_exec);

/* What a path of the program's leads to. The broker checks this and then uses it through
 * `handle`, so the program cannot swap a link in between. */
struct broker_target {
	int fd; /* O_PATH */
	char handle[32]; /* /proc/self/fd/N */
	char *real; /* its path without links */
};

/* Resolves a path as openat would in the program; "" means `dir_fd` itself. `flags` is 0 or
 * O_NOFOLLOW. Close the target even after a failure. */
int broker_target_open(struct broker_target *target, const struct broker_call *call, int dir_fd,
		       const char *path, int flags);
void broker_target_close(struct broker_target *target);
/* Whether it lies in the program's private folders, such as its $HOME and $TMPDIR. */
bool broker_target_is_private(const struct broker_target *target,
			      const struct confinement *confinement);
