/* The broker sees each call with a path: with Landlock alone, and for --explain. Landlock or the
 * mounts still decide what the program may do. The broker makes the result look as it does with
 * namespaces: what is not granted is absent, and /tmp and /dev/shm are the program's own. */
#pragma once

#include "runtime/sandbox/lookup.h"

/* What a call does with a path. */
enum path_intent {
	INTENT_READ,
	INTENT_LIST,
	INTENT_WRITE, /* to a file that must exist */
	INTENT_CREATE, /* the same, or to a new one */
	INTENT_MAKE, /* a name that must not exist */
	INTENT_REMOVE, /* or replace */
};

int64_t broker_follow_paths(struct broker_call *call);
/* Takes a note if the path is denied. Gives the error that the call gets, or 0 to go on. */
int broker_judge_path(const struct broker_call *call, const struct call_path *path,
		      const struct lookup *lookup, enum path_intent intent);
/* Whether the call may wait, and so be interrupted, without the sandbox too. */
bool broker_path_call_can_block(struct broker_call *call);
