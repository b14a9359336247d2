/* A file that the broker acts on for the program. The broker checks it and then uses it through
 * `handle`, so the program cannot swap a link in between. */
#pragma once

#include "runtime/sandbox/broker_call.h"

#include <sys/stat.h>

struct broker_target {
	int fd; /* O_PATH */
	char handle[32]; /* /proc/self/fd/N */
	char *real; /* its path without links */
	struct stat status;
};
#define NO_TARGET ((struct broker_target){ .fd = -1 })

/* Finds the file as the program's call would. Close the target even after a failure. */
int broker_target_open(struct broker_target *target, const struct broker_call *call,
		       const struct call_path *path);
void broker_target_close(struct broker_target *target);
/* Whether it lies where only the program makes files, such as in its $HOME and $TMPDIR. */
bool broker_target_is_private(const struct broker_target *target,
			      const struct confinement *confinement);
bool broker_target_is_writable(const struct broker_target *target,
			       const struct confinement *confinement);
