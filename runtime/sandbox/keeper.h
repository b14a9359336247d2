/* The program's parent: process 1 of its namespace, or else the adopter of its orphans. It starts
 * the program confined, passes signals down and statuses up, and leaves nothing running. */
#pragma once

#include "runtime/sandbox/confinement.h"
#include "runtime/sandbox/sandbox.h"

#include <signal.h>
#include <sys/types.h>

/* What the keeper tells the supervisor. */
struct keeper_news {
	enum { NEWS_STARTED, NEWS_UNFIT, NEWS_STATUS } kind;
	int status; /* as from waitpid */
	char text[400]; /* why this back end will not do */
};

struct keeper {
	struct confinement confinement;
	const struct sandboxed *program;
	uid_t user;
	gid_t group;
	int supervisor; /* a socket; its end is the order to stop */
	sigset_t callers_mask;
	struct sigaction callers_child_action;
};

/* All signals must be blocked. It passes on those that come by sigqueue. */
_Noreturn void keeper_run(struct keeper *keeper);
