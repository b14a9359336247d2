/* What the sandbox's three processes start from. Each has its own copy, by fork. */
#pragma once

#include "runtime/sandbox/confinement.h"
#include "runtime/sandbox/sandbox.h"
#include "runtime/sandbox/signals.h"

#include <sys/types.h>

struct setup {
	struct confinement confinement;
	const struct sandboxed *program;
	/* The caller's ids, which a new user namespace hides until they are mapped. */
	uid_t user;
	gid_t group;
	struct signals signals;
};
