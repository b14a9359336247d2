#include "runtime/cache/collect.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/format/layout.h"
#include "runtime/cache/in_use.h"
#include "runtime/cache/locks.h"
#include "runtime/cache/place.h"
#include "runtime/cache/tree_state.h"
#include "runtime/cache/work.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where locks do not work, or not between hosts, a tree counts as in use for this long after its
 * last start. */
enum { UNLOCKED_GRACE_SECONDS = 24 * 60 * 60 };

static int compare_last_use(const void *a, const void *b)
{
	time_t first = ((const struct tree_info *)a)->last_used;
	time_t second = ((const struct tree_info *)b)->last_used;
	return (first > second) - (first < second);
}

void cache_list_trees(const char *place, struct pool *pool, tree_list *trees)
{
	cleanup_vector string_list names = { 0 };
	list_folder(pool_format(pool, "%s/" CACHE_TREES, place), pool, &names);
	vector_each (name, &names) {
		struct tree_info tree = { .place = place, .name = *name, .bundle_name = "?" };
		tree.root = pool_format(pool, "%s/" CACHE_TREES "/%s", place, *name);
		const char *lock = pool_format(pool, "%s/" TREE_LOCK, tree.root);
		char *description = read_text_at(AT_FDCWD, lock, 512), *rest;
		struct stat status;
		if (description && stat(lock, &status) == 0) {
			tree.size = strtoull(description, &rest, 10);
			tree.bundle_name = pool_copy(pool, rest + (*rest == ' '));
			tree.last_used = status.st_mtime;
		}
		free(description);
		vector_push(trees, tree);
	}
	if (trees->count)
		qsort(trees->items, trees->count, sizeof *trees->items, compare_last_use);
}

/* If the tree is free, `*lock` keeps new starts waiting until it is closed. */
static bool claim(const struct tree_info *tree, int *lock)
{
	cleanup_free char *path = path_join(tree->root, TREE_LOCK);
	enum lock_result result = lock_try(path, 0, lock);
	if (result == LOCK_BUSY)
		return false;
	/* On a read-only mount the removal fails anyway, and gives the true reason. */
	bool is_recent = time(NULL) - tree->last_used < UNLOCKED_GRACE_SECONDS;
	if (is_recent && !is_on_read_only_mount(tree->root) &&
	    (result == LOCK_UNSUPPORTED || locks_miss_other_hosts(tree->root)))
		return false;
	return !some_process_runs_from(tree->root);
}

bool cache_tree_in_use(const struct tree_info *tree)
{
	cleanup_fd int lock = -1;
	return !claim(tree, &lock);
}

/* For a tree that cannot be renamed: one in an overlay's lower layer, or on a full disk. */
static enum removal remove_in_place(const struct tree_info *tree)
{
	/* The build lock keeps a start from repairing what is being deleted. */
	cleanup_free char *lock_path = work_lock_path(tree->place, tree->name);
	cleanup_fd int lock = -1;
	if (lock_try(lock_path, O_CREAT, &lock) == LOCK_BUSY)
		return REMOVAL_IN_USE;
	cleanup_fd int dir_fd = open(tree->root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	tree_state_forget(dir_fd);
	if (remove_tree(tree->root) < 0)
		return REMOVAL_FAILED;
	if (lock >= 0)
		unlink(lock_path);
	return REMOVAL_DONE;
}

enum removal cache_remove_tree(const struct tree_info *tree, struct error *err)
{
	cleanup_fd int lock = -1;
	if (!claim(tree, &lock))
		return REMOVAL_IN_USE;
	enum removal result = REMOVAL_DONE;
	cleanup_free char *trash = work_withdraw(tree->place, tree->root);
	if (trash) {
		close_indirect(&lock);
		if (remove_tree(trash) < 0)
			result = REMOVAL_FAILED;
	} else if (errno != ENOENT) {
		result = remove_in_place(tree);
	}
	if (result == REMOVAL_FAILED)
		error_set_errno(err, errno, cure("check its permissions and its disk"),
				"cannot remove %s", tree->root);
	return result;
}

static bool is_unshared_file(const char *path, const char *tree)
{
	struct stat status;
	return lstat(path, &status) == 0 && status.st_nlink == 1;
}

static bool is_anything(const char *path, const char *tree)
{
	return true;
}

static bool has_trees(const char *place)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(pool_format(&pool, "%s/" CACHE_TREES, place), &pool, &names);
	return names.count > 0;
}

static bool is_missing(const char *path)
{
	return access(path, F_OK) < 0 && errno == ENOENT;
}

static bool has_no_tree(const char *path, const char *tree)
{
	return is_missing(tree);
}

static bool is_dangling(const char *path, const char *tree)
{
	return is_missing(path);
}

static void remove_where(const char *place, const char *area,
			 bool (*is_orphan)(const char *path, const char *tree_of_that_name))
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(pool_format(&pool, "%s/%s", place, area), &pool, &names);
	vector_each (name, &names) {
		const char *path = pool_format(&pool, "%s/%s/%s", place, area, *name);
		if (is_orphan(path, pool_format(&pool, "%s/" CACHE_TREES "/%s", place, *name)))
			remove_tree(path);
	}
}

size_t cache_remove_leftovers(const char *place)
{
	size_t unfinished = work_sweep(place, NULL);
	/* A file in an overlay's lower layer keeps its link count when its trees go. */
	remove_where(place, CACHE_STORE, has_trees(place) ? is_unshared_file : is_anything);
	remove_where(place, CACHE_HOSTS, has_no_tree);
	remove_where(place, CACHE_ALIASES, is_dangling);
	return unfinished;
}

/* Both layouts of one cache. */
struct whole_cache {
	string_list places;
	tree_list trees;
	struct pool pool;
};

static void whole_cache_list(struct whole_cache *cache, const char *place)
{
	*cache = (struct whole_cache){ 0 };
	place_list_layouts(place, &cache->pool, &cache->places);
	vector_each (layout, &cache->places)
		cache_list_trees(*layout, &cache->pool, &cache->trees);
}

static void whole_cache_free(struct whole_cache *cache)
{
	free(cache->places.items);
	free(cache->trees.items);
	pool_free(&cache->pool);
}

static void whole_cache_tidy(const struct whole_cache *cache)
{
	vector_each (place, &cache->places)
		cache_remove_leftovers(*place);
}

static bool evict(const struct tree_info *tree)
{
	struct error ignored;
	if (cache_remove_tree(tree, &ignored) != REMOVAL_DONE)
		return false;
	debug("evicted %s", tree->root);
	return true;
}

void cache_evict(const char *place)
{
	const uint64_t most_bytes = 20ULL * 1000 * 1000 * 1000;
	const time_t hour = 60 * 60, now = time(NULL);
	cleanup(whole_cache_free) struct whole_cache cache;
	whole_cache_list(&cache, place);
	uint64_t total = 0;
	vector_each (tree, &cache.trees)
		total += tree->size;
	bool has_removed = false;
	vector_each (tree, &cache.trees) {
		/* The last use is known to an hour. */
		time_t age = now - tree->last_used;
		bool is_due =
			age > CACHE_KEPT_DAYS * 24 * hour || (total > most_bytes && age > 2 * hour);
		if (is_due && evict(tree)) {
			total -= tree->size;
			has_removed = true;
		}
	}
	if (has_removed)
		whole_cache_tidy(&cache);
}

bool cache_make_room(const char *place, uint64_t bytes)
{
	cleanup(whole_cache_free) struct whole_cache cache;
	whole_cache_list(&cache, place);
	uint64_t freed = 0;
	bool has_removed = false;
	vector_each (tree, &cache.trees)
		if (freed < bytes && evict(tree)) {
			freed += tree->size;
			has_removed = true;
		}
	whole_cache_tidy(&cache);
	return has_removed;
}

uint64_t cache_removable_size(const char *place)
{
	cleanup(whole_cache_free) struct whole_cache cache;
	whole_cache_list(&cache, place);
	uint64_t total = 0;
	vector_each (tree, &cache.trees)
		if (!cache_tree_in_use(tree))
			total += tree->size;
	return total;
}
