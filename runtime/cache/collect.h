/* Lists and removes cached trees. A tree that a process runs from is never removed. */
#pragma once

#include "common/base/error.h"

#include <time.h>

enum { CACHE_KEPT_DAYS = 30 };

struct tree_info {
	const char *place; /* its layout folder */
	const char *name; /* of its folder */
	const char *root;
	const char *bundle_name;
	uint64_t size;
	time_t last_used;
};
typedef VECTOR(struct tree_info) tree_list;

/* Appends the trees of one place, and sorts the list: the least recently used first. */
void cache_list_trees(const char *place, struct pool *pool, tree_list *trees);
bool cache_tree_in_use(const struct tree_info *tree);

enum removal { REMOVAL_FAILED = -1, REMOVAL_DONE, REMOVAL_IN_USE };
enum removal cache_remove_tree(const struct tree_info *tree, struct error *err);

/* Removes what belongs to no tree any more, and returns how many unfinished trees it found. */
size_t cache_remove_leftovers(const char *place);

/* These act on both layouts of the cache that has `place`. */

/* Keeps the cache within bounds, by the rule in docs/cache.md. */
void cache_evict(const char *place);
/* For a full disk: removes trees, the least recently used first, until their sizes add up to
 * `bytes`. Returns false if it could remove none. */
bool cache_make_room(const char *place, uint64_t bytes);
/* The sum of the sizes of the trees that are not in use. */
uint64_t cache_removable_size(const char *place);
