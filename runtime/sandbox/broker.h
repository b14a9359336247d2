/* Answers, in the keeper, the calls that a filter cannot judge alone. A call that depends on the
 * program's memory is made here, with a copy: another thread could change the original. */
#pragma once

#include "runtime/sandbox/filter.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/types.h>

struct broker {
	const struct confinement *confinement;
	struct verdicts verdicts;
	int listener;
};

/* The most that this host allows. */
enum brokerage broker_ability(void);
/* Takes one call from the listener. */
void broker_serve(const struct broker *broker);

/* The rest is for the broker's own files. Each gives a call's result, or minus an errno. */

struct brokered {
	const struct broker *broker;
	enum operation operation;
	uint64_t id;
	pid_t thread;
	uint64_t arguments[6];
	int memory; /* the caller's */
};

/* Lets the kernel go on with the call itself. */
#define BROKER_CONTINUE INT64_MIN
/* A helper will answer. */
#define BROKER_LATER (INT64_MIN + 1)

void broker_answer(const struct brokered *call, int64_t result);
/* Moves a descriptor to the caller, and gives its number there. */
int broker_hand_over(const struct brokered *call, int fd, bool closes_on_exec);
/* What a path of the caller's leads to, as an O_PATH descriptor, and its real path. */
int broker_open(const struct brokered *call, int folder, const char *path, int flags, char **real);
/* Whether a real path lies in the program's own home or temporary folders. */
bool broker_is_own(const struct brokered *call, const char *real);
int64_t broker_use_file(const struct brokered *call);
int64_t broker_use_socket(struct brokered *call);
