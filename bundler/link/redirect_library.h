/* Puts the redirect library into the tree, with only the wrappers that the bundle needs. */
#pragma once

#include "bundler/link/tree.h"

/* What a bundle has for the library to do. */
enum redirect_job {
	JOB_GUARD_TREE = 1 << 0, /* every bundle has this one */
	JOB_PATHS = 1 << 1,
	JOB_SHELL = 1 << 2,
	JOB_CHARSETS = 1 << 3,
	JOB_LOCALES = 1 << 4,
	JOB_CATALOGUES = 1 << 5,
	JOB_TIME_ZONES = 1 << 6,
	JOB_NAME_SERVICES = 1 << 7,
};

/* Adds a library for each machine whose programs need one. */
int redirect_libraries_add(struct tree *tree, unsigned jobs, struct error *err);
/* Null if the tree has none for that machine. */
const struct tree_node *redirect_library_find(const struct tree *tree, uint32_t machine);

/* What a program's shim preloads. */
struct preload {
	const char *path; /* in the tree; several have colons between them, and none is "" */
	bool is_only_for_root;
};

struct preload redirect_library_preload(struct tree *tree, const struct process *process);
