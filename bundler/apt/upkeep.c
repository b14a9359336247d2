#include "bundler/apt/upkeep.h"

#include "bundler/apt/apt.h"
#include "common/base/files.h"
#include "common/base/path.h"

#include <time.h>
#include <unistd.h>

static uint64_t size_of(const char *path)
{
	struct stat status;
	if (lstat(path, &status) < 0)
		return 0;
	if (!S_ISDIR(status.st_mode))
		return (uint64_t)status.st_size;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(path, &pool, &names);
	uint64_t size = 0;
	vector_each (name, &names)
		size += size_of(pool_keep(&pool, path_join(path, *name)));
	return size;
}

/* Each package, and each release's folder of indexes. Its time is that of its last use. */
static void list_items(const char *cache, struct pool *pool, string_list *paths)
{
	static const char *const kinds[] = { DOWNLOADED_INDEXES, DOWNLOADED_PACKAGES };
	for (size_t i = 0; i < COUNT(kinds); i++) {
		const char *folder = pool_format(pool, "%s/" DOWNLOADS "/%s", cache, kinds[i]);
		cleanup_vector string_list names = { 0 };
		list_folder(folder, pool, &names);
		vector_each (name, &names)
			vector_push(paths, pool_keep(pool, path_join(folder, *name)));
	}
}

uint64_t downloads_size(const char *cache)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list paths = { 0 };
	list_items(cache, &pool, &paths);
	uint64_t size = 0;
	vector_each (path, &paths)
		size += size_of(*path);
	return size;
}

int downloads_remove(const char *cache, long seconds, uint64_t *freed, struct error *err)
{
	cleanup_free char *folder = path_join(cache, DOWNLOADS);
	cleanup_fd int lock_fd = apt_lock_downloads(folder);
	if (lock_fd < 0)
		return errno == ENOENT ? 0 : fail_errno(err, NO_CURE, "cannot change %s", folder);
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list paths = { 0 };
	list_items(cache, &pool, &paths);
	vector_each (path, &paths) {
		struct stat status;
		if (lstat(*path, &status) < 0 ||
		    (seconds && time(NULL) - status.st_mtime < seconds))
			continue;
		uint64_t size = size_of(*path);
		if (remove_tree(*path) < 0)
			return fail_errno(err, NO_CURE, "cannot remove %s", *path);
		*freed += size;
	}
	return 0;
}
