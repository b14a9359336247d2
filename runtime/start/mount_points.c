#include "runtime/start/mount_points.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"
#include "common/system/namespaces.h"

#include <dirent.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#define OLD_ROOT "/.holdall-host"

/* Each name of a covered folder takes a mount. Above this many, one overlay is quicker. */
enum { MOST_NAMES_TO_BIND = 64 };

/* The points that share a folder of the host. */
struct stand_in {
	const char *folder;
	const struct mount_point *points;
	size_t count;
};

static int compare_folders(const void *a, const void *b)
{
	const struct mount_point *first = a, *second = b;
	return strcmp(first->host_folder, second->host_folder);
}

static int make_point(const struct mount_point *point, struct error *err)
{
	cleanup_free char *folder = path_folder(point->path);
	if (make_folders(point->is_folder ? point->path : folder, 0755) < 0 ||
	    (!point->is_folder && mknod(point->path, S_IFREG | 0444, 0) < 0 && errno != EEXIST))
		return fail_errno(err, NO_CURE, "cannot create the mount point %s", point->path);
	return 0;
}

static int make_points(const struct stand_in *stand_in, struct error *err)
{
	mode_t callers_mask = umask(022);
	int result = 0;
	for (size_t i = 0; result == 0 && i < stand_in->count; i++)
		result = make_point(&stand_in->points[i], err);
	umask(callers_mask);
	return result;
}

/* Shows a name of the working folder, which is the covered one, in the stand-in. */
static int show_name(const char *folder, const char *name, struct error *err)
{
	cleanup_free char *path = path_join(folder, name);
	struct stat status;
	/* It is gone, or is a file system that only its owner may look at. */
	if (lstat(name, &status) < 0)
		return 0;
	int made;
	if (S_ISLNK(status.st_mode)) {
		cleanup_free char *target = read_link_at(AT_FDCWD, name);
		made = target ? symlink(target, path) : 0;
	} else {
		made = S_ISDIR(status.st_mode) ? mkdir(path, 0755) : mknod(path, S_IFREG | 0444, 0);
		if (made == 0)
			made = mount(name, path, NULL, MS_BIND | MS_REC, NULL);
	}
	/* EEXIST: a packed path takes this name's place. */
	if (made < 0 && errno != EEXIST && errno != ENOENT)
		return fail_errno(err, NO_CURE, "cannot mount %s", path);
	return 0;
}

static int show_names(const char *folder, const string_list *names, struct error *err)
{
	vector_each (name, names)
		if (show_name(folder, *name, err) < 0)
			return -1;
	return 0;
}

static int make_read_only(const char *folder, struct error *err)
{
	if (mount(NULL, folder, NULL, MS_BIND | MS_REMOUNT | MS_RDONLY | MS_NOSUID | MS_NODEV,
		  NULL) < 0)
		return fail_errno(err, NO_CURE, "cannot make %s read-only", folder);
	return 0;
}

/* Whether the folder has more names than that. It reads no further. */
static bool has_more_names(const char *folder, size_t count)
{
	DIR *listing = opendir(folder);
	size_t seen = 0;
	while (listing && seen <= count && readdir(listing))
		seen++;
	if (listing)
		closedir(listing);
	return seen > count;
}

static bool has_mounts_under(const char *folder)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	bool found = !table;
	for (const struct mntent *entry; !found && (entry = getmntent(table));) {
		const char *rest = path_under(entry->mnt_dir, folder);
		found = rest && *rest;
	}
	if (table)
		endmntent(table);
	return found;
}

/* An overlay hides the mounts under its folder and makes all under it read-only. */
static bool suits_overlay(const char *folder)
{
	return host_path_is(folder, HOST_SOFTWARE) && has_more_names(folder, MOST_NAMES_TO_BIND) &&
	       !has_mounts_under(folder);
}

/* Lays the stand-in over the working folder. An ordinary user may do so from Linux 5.11 on. */
static bool mount_overlay(const char *folder)
{
	cleanup_fd int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	cleanup_free char *options = xformat("lowerdir=/proc/self/fd/%d:.", fd);
	return mount("overlay", folder, "overlay", MS_RDONLY, options) == 0;
}

static int cover_folder(const struct stand_in *stand_in, struct error *err)
{
	const char *folder = stand_in->folder;
	/* A folder that this user cannot enter, such as /root, has nothing to show. */
	bool can_enter = chdir(folder) == 0;
	bool tries_overlay = can_enter && suits_overlay(folder);
	if (mount("tmpfs", folder, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") < 0)
		return fail_errno(err, NO_CURE, "cannot mount over %s", folder);
	if (make_points(stand_in, err) < 0)
		return -1;
	if (tries_overlay && mount_overlay(folder))
		return 0;

	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (can_enter && list_folder(".", &pool, &names) < 0)
		return fail_errno(err, cure("create %s on this host", stand_in->points->path),
				  "cannot list %s", folder);
	return show_names(folder, &names, err) < 0 ? -1 : make_read_only(folder, err);
}

/* A mount on "/" would not be seen by this process, so it gets a new root. */
static int cover_root(const struct stand_in *stand_in, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (namespace_enter_empty_root(OLD_ROOT, err) < 0 || make_points(stand_in, err) < 0)
		return -1;
	if (chdir(OLD_ROOT) < 0 || list_folder(".", &pool, &names) < 0)
		return fail_errno(err, NO_CURE, "cannot list /");
	if (show_names("/", &names, err) < 0 || namespace_leave_old_root(OLD_ROOT, err) < 0)
		return -1;
	return make_read_only("/", err);
}

/* Too many programs need to make files in /tmp. So the host's gets an empty folder, and that is
 * covered in its place. */
static void step_into_tmp(struct mount_point *point, struct pool *pool)
{
	if (!text_equal(point->host_folder, "/tmp"))
		return;
	const char *end = strchr(point->path + strlen("/tmp/"), '/');
	if (!end)
		return;
	char *folder = pool_keep(pool, xstrndup(point->path, (size_t)(end - point->path)));
	struct stat status;
	if (mkdir(folder, 0755) == 0 || (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode)))
		point->host_folder = folder;
}

int mount_points_make(mount_point_list *points, struct error *err)
{
	if (points->count == 0)
		return 0;
	cleanup(pool_free) struct pool pool = { 0 };
	vector_each (point, points)
		step_into_tmp(point, &pool);
	/* A folder comes before those under it. */
	qsort(points->items, points->count, sizeof *points->items, compare_folders);
	for (size_t first = 0, end; first < points->count; first = end) {
		const struct mount_point *point = &points->items[first];
		end = first + 1;
		while (end < points->count && compare_folders(point, &points->items[end]) == 0)
			end++;
		const struct stand_in stand_in = { .folder = point->host_folder,
						   .points = point,
						   .count = end - first };
		bool is_root = text_equal(stand_in.folder, "/");
		if ((is_root ? cover_root(&stand_in, err) : cover_folder(&stand_in, err)) < 0)
			return -1;
	}
	return 0;
}
