#include "runtime/cache/work.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "runtime/cache/locks.h"
#include "runtime/cache/place.h"
#include "runtime/state/host.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define TRASH "trash"
#define LOCK_SUFFIX ".lock"

/* No unpacking takes this long, whatever host it runs on. */
enum { ABANDONED_SECONDS = 24 * 60 * 60 };

char *work_lock_path(const char *place, const char *name)
{
	return xformat("%s/" CACHE_WORK "/%s" LOCK_SUFFIX, place, name);
}

char *work_folder_path(const char *place, const char *name)
{
	cleanup_free char *stem = xformat("%s/" CACHE_WORK "/%s.%s", place, name, host_key().text);
	return unique_name(stem);
}

char *work_withdraw(const char *place, const char *path)
{
	cleanup_free char *work = path_join(place, CACHE_WORK);
	cleanup_free char *trash = work_folder_path(place, TRASH);
	if (make_folders(work, 0700) < 0)
		return NULL;
	/* To move a folder, its owner needs the right to write to it. */
	struct stat status;
	if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
		chmod(path, (status.st_mode & 0777) | S_IWUSR);
	return rename(path, trash) < 0 ? NULL : steal(trash);
}

/* A missing path is a success. */
static int discard(const char *place, const char *path)
{
	cleanup_free char *trash = work_withdraw(place, path);
	if (!trash)
		return errno == ENOENT ? 0 : -1;
	return remove_tree(trash);
}

static bool is_abandoned(const char *path)
{
	struct stat status;
	return lstat(path, &status) == 0 && time(NULL) - status.st_mtime > ABANDONED_SECONDS;
}

/* Where locks reach only one host, this can take the folder of a live process on another. That
 * process then fails to publish, and starts over. */
static bool sweep_item(const char *place, const char *item, const char *held_name)
{
	cleanup_free char *path = xformat("%s/" CACHE_WORK "/%s", place, item);
	cleanup_free char *name = xstrndup(item, strcspn(item, "."));
	bool is_lock = text_ends_with(item, LOCK_SUFFIX);
	if (text_equal(name, TRASH))
		return remove_tree(path) == 0;
	if (held_name && text_equal(name, held_name))
		return !is_lock && (strstr(item, host_key().text) || is_abandoned(path)) &&
		       discard(place, path) == 0;

	cleanup_free char *lock_path = work_lock_path(place, name);
	cleanup_fd int lock = -1;
	enum lock_result result = lock_try(lock_path, O_CREAT, &lock);
	bool is_dead = result == LOCK_TAKEN && strstr(item, host_key().text);
	if (is_dead || (result != LOCK_BUSY && is_abandoned(path)))
		is_dead = discard(place, path) == 0;
	if (result == LOCK_TAKEN)
		unlink(lock_path);
	return is_dead && !is_lock;
}

size_t work_sweep(const char *place, const char *held_name)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list items = { 0 };
	list_folder(pool_format(&pool, "%s/" CACHE_WORK, place), &pool, &items);
	size_t removed = 0;
	vector_each (item, &items)
		removed += sweep_item(place, *item, held_name);
	return removed;
}
