/* The paths of --writable. */
#pragma once

#include "bundler/link/tree.h"

struct writable_path {
	const struct tree_node *node; /* a file or a folder */
	const struct tree_node *named; /* the same, or the link to it that the user named */
};

/* Takes a value of the option. The nodes are null if it is not packed. */
struct writable_path writable_path_find(const struct tree *tree, const char *given);
/* Fails for one that is not packed, and for a program that the redirect library cannot reach. */
int writable_paths_check(const struct tree *tree, struct error *err);
