#include "runtime/cache/collect.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/format/layout.h"
#include "runtime/cache/locks.h"
#include "runtime/cache/place.h"
#include "runtime/cache/work.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where locks do not work, a tree counts as in use for this long after its last start. */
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
		struct tree_info tree = { .name = *name, .bundle_name = "?" };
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

/* Static programs take no lock, and the others none between their exec and their shim. */
static bool some_process_runs_from(const char *root)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list processes = { 0 };
	list_folder("/proc", &pool, &processes);
	vector_each (process, &processes) {
		if (!isdigit((unsigned char)**process))
			continue;
		cleanup_free char *program =
			read_link_at(AT_FDCWD, pool_format(&pool, "/proc/%s/exe", *process));
		if (program && path_under(program, root))
			return true;
	}
	return false;
}

/* If the tree is free, `*lock` keeps new starts waiting until it is closed. */
static bool claim(const struct tree_info *tree, int *lock)
{
	cleanup_free char *path = path_join(tree->root, TREE_LOCK);
	enum lock_result result = lock_try(path, 0, lock);
	if (result == LOCK_BUSY ||
	    (result == LOCK_UNSUPPORTED && time(NULL) - tree->last_used < UNLOCKED_GRACE_SECONDS))
		return false;
	return !some_process_runs_from(tree->root);
}

bool cache_tree_in_use(const struct tree_info *tree)
{
	cleanup_fd int lock = -1;
	return !claim(tree, &lock);
}

enum removal cache_remove_tree(const char *place, const struct tree_info *tree, struct error *err)
{
	cleanup_fd int lock = -1;
	if (!claim(tree, &lock))
		return REMOVAL_IN_USE;
	cleanup_free char *trash = work_withdraw(place, tree->root);
	close_indirect(&lock);
	if (trash ? remove_tree(trash) < 0 : errno != ENOENT)
		return fail_errno(err, cure("check its permissions and its disk"),
				  "cannot remove %s", tree->root);
	return REMOVAL_DONE;
}

static bool is_unshared_file(const char *path, const char *tree)
{
	struct stat status;
	(void)tree;
	return lstat(path, &status) == 0 && status.st_nlink == 1;
}

static bool is_missing(const char *path)
{
	return access(path, F_OK) < 0 && errno == ENOENT;
}

static bool has_no_tree(const char *path, const char *tree)
{
	(void)path;
	return is_missing(tree);
}

static bool is_dangling(const char *path, const char *tree)
{
	(void)tree;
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
	remove_where(place, CACHE_STORE, is_unshared_file);
	remove_where(place, CACHE_HOSTS, has_no_tree);
	remove_where(place, CACHE_ALIASES, is_dangling);
	return unfinished;
}

void cache_evict(const char *place)
{
	const uint64_t most_bytes = 20ULL * 1000 * 1000 * 1000;
	const time_t hour = 60 * 60, now = time(NULL);
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector tree_list trees = { 0 };
	cache_list_trees(place, &pool, &trees);
	uint64_t total = 0;
	vector_each (tree, &trees)
		total += tree->size;
	bool has_removed = false;
	vector_each (tree, &trees) {
		/* The last use is known to an hour. */
		time_t age = now - tree->last_used;
		if ((age > CACHE_KEPT_DAYS * 24 * hour || (total > most_bytes && age > 2 * hour)) &&
		    cache_remove_tree(place, tree, &(struct error){ 0 }) == REMOVAL_DONE) {
			debug("evicted %s", tree->root);
			total -= tree->size;
			has_removed = true;
		}
	}
	if (has_removed)
		cache_remove_leftovers(place);
}
