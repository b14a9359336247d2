/* A bundle's tree in the cache: found, checked and repaired, or built. */
#pragma once

#include "common/format/bundle.h"
#include "runtime/cache/collect.h"

enum tree_trust {
	TREE_TRUSTED,
	TREE_VERIFIED, /* the bundle must match its SHA-256s */
};

/* Both descriptors are closed by exec. */
struct cached_tree {
	char *root;
	int lock_fd; /* keeps gc away until the program has started */
	int cleaner_lock_fd; /* -1, or a lock that keeps tmp cleaners away while it is open */
};

/* Gives a whole tree, unpacking the bundle if the cache has none. */
int cache_get_tree(struct bundle *bundle, enum tree_trust trust, struct cached_tree *tree,
		   struct error *err);

/* Appends the bundle's trees, in all of the user's places. */
int cache_list_trees_of(const struct bundle *bundle, struct pool *pool, tree_list *trees,
			struct error *err);

/* Compares every byte of one of those trees with the bundle, and repairs it. `*damage` says what
 * was wrong, or is null; the caller frees it, also after a failure. Returns 0 for a tree that
 * this bundle would not run from, as one of a cache that has moved, and otherwise 1. */
int cache_examine_tree(struct bundle *bundle, const struct tree_info *tree, char **damage,
		       struct error *err);
