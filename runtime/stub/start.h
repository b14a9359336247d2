/* Becomes the bundled program. */
#pragma once

#include "runtime/format/bundle.h"

enum { EXIT_BUNDLE_FAILED = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* One call of a bundle. */
struct call {
	struct bundle bundle;
	const char *self; /* the bundle's path */
	const char *argv0;
	const char *kernel_name; /* what ps shows: the last part of the path that was run */
	const struct command *command;
	char **arguments; /* the caller's, after argv[0] and holdall's own */
};

/* Gives the tree's root, unpacking the bundle if need be. The caller's process state is kept. */
int call_prepare_tree(struct call *call, char **root, struct error *err);

/* Returns only if it fails, with the exit status. */
int call_start(struct call *call, struct error *err);
