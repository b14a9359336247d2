#include "runtime/sandbox/packed_paths.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/manifest.h"
#include "common/system/namespaces.h"
#include "runtime/redirect/table.h"
#include "runtime/sandbox/namespaces.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TABLE_SIZE = 64 << 20 };

/* Takes an entry of the redirect table, if it serves a path from the tree. */
static void take_entry(const char *entry, const char *end, mount_list *mounts)
{
	const char *key = entry + 1, *last = NULL;
	if (key[0] != KEY_PATH || key[1] != '/' ||
	    (entry[0] & (REDIRECT_ABOVE | REDIRECT_SKIPS_EMPTY)))
		return;
	for (const char *next = key + strlen(key) + 1; next < end && *next;
	     next += strlen(next) + 1)
		last = next;
	if (!last || last[0] != REDIRECT_IN_TREE || last[1] != '/')
		return;
	/* Each mount slows the start. A program's name in /usr/bin is enough for a search, and
	 * icons, which come one by one, are read by toolkits that the library serves. */
	if (text_after(key + 1, "/usr/local/bin/") || text_after(key + 1, "/usr/share/icons/"))
		return;
	const struct mount mount = { .place = key + 2, .path = last + 2, .yields_to_host = true };
	if (manifest_path_is_plain(mount.place) && manifest_path_is_plain(mount.path))
		vector_push(mounts, mount);
}

static int compare_places(const void *a, const void *b)
{
	const struct mount *first = a, *second = b;
	return strcmp(first->place, second->place);
}

/* A bundle without --paths mount has its paths only in the redirect library's table. */
static void list_served_paths(const char *root, struct pool *pool, mount_list *mounts)
{
	size_t size;
	const char *path = pool_format(pool, "%s/" REDIRECT_TABLE, root);
	char *table = read_whole_file_at(AT_FDCWD, path, MAX_TABLE_SIZE, &size);
	if (!table)
		return;
	const uint32_t *words = pool_keep(pool, table);
	for (size_t i = 1; i < size / sizeof *words && i <= words[0]; i++)
		if (words[i] && (size_t)words[i] + 2 < size)
			take_entry(table + words[i], table + size, mounts);
	if (mounts->count)
		qsort(mounts->items, mounts->count, sizeof *mounts->items, compare_places);
}

/* The broker trusts /proc, and the program needs its tree and its private folders. */
static bool is_reserved(const char *place, const char *root)
{
	return path_under(place, "/proc") || path_under(place, "/dev") ||
	       text_equal(place, "/tmp") || path_under(NAMESPACE_HOME, place) ||
	       path_under(root, place) || path_under(place, root);
}

/* A link in the bundle's folder would then pass for what was granted. */
static bool covers_writable_entry(const struct view *view, const char *place)
{
	vector_each (entry, &view->entries)
		if (entry->access != ACCESS_READ && path_under(entry->path, place))
			return true;
	return false;
}

/* Whether the way to the place has no link, which could lead the mount anywhere. */
static bool is_free_of_links(const char *place)
{
	cleanup_free char *path = xstrdup(place);
	for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
		struct stat status;
		if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
			return false;
	}
	return true;
}

/* Null if the path is missing, or a link that leaves the tree. `root` is a real path. */
static char *find_in_tree(const char *root, const char *path)
{
	/* realpath would take a call for each part of the path, for hundreds of paths. */
	cleanup_free char *joined = path_join(root, path);
	cleanup_fd int fd = open(joined, O_PATH | O_CLOEXEC);
	cleanup_free char *handle = xformat("/proc/self/fd/%d", fd);
	cleanup_free char *real = read_link_at(AT_FDCWD, handle);
	return real && path_under(real, root) ? steal(real) : NULL;
}

static int mount_one(const char *root, const struct view *view, const struct mount *mount,
		     struct error *err)
{
	cleanup_free char *place = xformat("/%s", mount->place);
	struct stat status;
	bool exists = lstat(place, &status) == 0;
	if (mount->yields_to_host && exists)
		return 0;
	cleanup_free char *source = find_in_tree(root, mount->path);
	if (!source)
		return 0;
	/* A mount point in a granted folder would be a new file of the host's. The mount is
	 * read-only, as the tree's is. */
	if (!is_reserved(place, root) && !covers_writable_entry(view, place) &&
	    (exists || !view_find(view, place)) && is_free_of_links(place))
		return namespace_bind(source, place, 0, err);
	if (mount->yields_to_host)
		return 0;
	return fail(err, cure("allow fewer paths around that one, or pack with --paths library"),
		    "cannot mount the bundle's %s", place);
}

int packed_paths_mount(const struct sandboxed *program, const struct view *view, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector mount_list served = { 0 };
	const struct launch *launch = program->launch;
	cleanup_free char *root = realpath(program->root, NULL);
	if (!root)
		return fail_errno(err, NO_CURE, "cannot find %s", program->root);
	if (!launch->has_mount_namespace)
		list_served_paths(root, &pool, &served);
	/* The library serves these too, so one that fails is no reason to refuse. */
	vector_each (mount, &served)
		mount_one(root, view, mount, err);
	vector_each (mount, &launch->mounts)
		if (mount_one(root, view, mount, err) < 0)
			return -1;
	return 0;
}
