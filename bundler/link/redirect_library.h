/* Puts the redirect library into the tree. */
#pragma once

#include "bundler/link/tree.h"

/* What a program's shim preloads. */
struct preload {
	const char *path; /* in the tree */
	bool is_only_for_root;
};

int redirect_library_add(struct tree *tree, const struct process *process, struct preload *preload,
			 struct error *err);
/* Null if the tree has none for that machine. */
const struct tree_node *redirect_library_find(const struct tree *tree, uint32_t machine);
