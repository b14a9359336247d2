/* A bundle's tree in the cache: found, or built and published by one rename. */
#pragma once

#include "common/base/text.h"
#include "common/format/bundle.h"

/* How many hex digits of the bundle's id a tree's name starts with. */
enum { TREE_ID_DIGITS = 32 };

enum tree_trust {
	TREE_TRUSTED,
	/* Made only from a bundle that matches its SHA-256s, and shares no file with other trees.
	 */
	TREE_VERIFIED,
};

struct cached_tree {
	char *root;
	int lock_fd; /* keeps gc away until the program has started; closed by exec */
};

/* A tree names its own location, so its name depends on the place too. */
struct short_text cache_tree_name(const struct bundle *bundle, const char *place,
				  enum tree_trust trust);

/* Gives a whole tree, unpacking the bundle if the cache has none. */
int cache_get_tree(struct bundle *bundle, enum tree_trust trust, struct cached_tree *tree,
		   struct error *err);
