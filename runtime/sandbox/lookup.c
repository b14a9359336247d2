#include "runtime/sandbox/lookup.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool is_on_the_way(const struct confinement *confinement, const char *path)
{
	const struct view *view = confinement->view;
	vector_each (entry, &view->entries)
		if (path_under(entry->real, path) || path_under(entry->path, path))
			return true;
	const char *const others[] = {
		confinement->home,
		confinement->shared_memory,
		view->host_state,
		view->terminal,
	};
	for (size_t i = 0; i < COUNT(others); i++)
		if (others[i] && path_under(others[i], path))
			return true;
	return false;
}

/* What follows `folder` in a path that leads into the private stand-in for that folder; else null.
 * A name in the folder stays the host's if a part of the view lies under it. */
static const char *rest_in_stand_in(const struct confinement *confinement, const char *path,
				    const char *folder)
{
	const char *rest = path_under(path, folder);
	if (!rest || confinement->has_namespaces || view_find(confinement->view, folder))
		return NULL;
	if (!*rest)
		return rest;
	cleanup_free char *name = xstrndup(path, (size_t)(strchrnul(rest + 1, '/') - path));
	return is_on_the_way(confinement, name) ? NULL : rest;
}

static bool find_host_path(const struct confinement *confinement, struct lookup *lookup)
{
	const char *folder = confinement->temporary;
	const char *rest = rest_in_stand_in(confinement, lookup->path, "/tmp");
	if (!rest) {
		folder = confinement->shared_memory;
		rest = rest_in_stand_in(confinement, lookup->path, "/dev/shm");
	}
	if (!rest) {
		folder = "";
		rest = lookup->path;
	}
	return snprintf(lookup->host_path, PATH_MAX, "%s%s", folder, rest) < PATH_MAX;
}

static bool is_stream_link(const char *path)
{
	static const char *const links[] = { "/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr",
					     NULL };
	return path_matches_any(path, links);
}

enum place lookup_place(const struct confinement *confinement, const char *path)
{
	const struct view *view = confinement->view;
	if (path_under(path, "/proc"))
		return PLACE_PROC;
	const struct view_entry *entry = view_find(view, path);
	if (entry && (entry->access == ACCESS_WRITE || entry->access == ACCESS_DEVICE))
		return PLACE_WRITABLE;
	if (entry || (view->host_state && path_under(path, view->host_state)))
		return PLACE_READABLE;
	if (path_under(path, confinement->home) || path_under(path, confinement->temporary) ||
	    path_under(path, confinement->shared_memory) ||
	    rest_in_stand_in(confinement, path, "/tmp") ||
	    rest_in_stand_in(confinement, path, "/dev/shm"))
		return PLACE_PRIVATE;
	if (view->policy->terminal &&
	    (path_under(path, "/dev/pts") || text_equal(path, "/dev/ptmx")))
		return PLACE_WRITABLE;
	if (is_stream_link(path) ||
	    (confinement->listings && path_under(path, confinement->listings)))
		return PLACE_READABLE;
	return is_on_the_way(confinement, path) ? PLACE_ON_THE_WAY : PLACE_HIDDEN;
}

static bool read_link(const char *path, char target[PATH_MAX])
{
	ssize_t size = readlink(path, target, PATH_MAX);
	if (size <= 0 || size == PATH_MAX)
		return false;
	target[size] = '\0';
	return true;
}

/* While a lookup is under way, the root's path is "". */
static bool find_start(const struct broker_call *call, int dir_fd, char start[PATH_MAX])
{
	char link[64];
	if (dir_fd == AT_FDCWD)
		snprintf(link, sizeof link, "/proc/%d/cwd", call->thread);
	else
		snprintf(link, sizeof link, "/proc/%d/fd/%d", call->thread, dir_fd);
	if (!read_link(link, start) || start[0] != '/')
		return false;
	if (start[1] == '\0')
		start[0] = '\0';
	return true;
}

static bool add_part(char path[PATH_MAX], const char *part, size_t size)
{
	size_t length = strlen(path);
	size_t room = PATH_MAX - length;
	return (size_t)snprintf(path + length, room, "/%.*s", (int)size, part) < room;
}

static void drop_part(char *path)
{
	char *slash = strrchr(path, '/');
	if (slash)
		*slash = '\0';
}

/* Follows `path` from `lookup->path`. Parts that do not exist are taken as they are. */
static bool walk(const struct confinement *confinement, const struct call_path *path,
		 struct lookup *lookup)
{
	cleanup_free char *pending = xstrdup(path->text);
	int links = 0;
	for (const char *part = pending; *(part += strspn(part, "/"));) {
		if (path_under(lookup->path, "/proc"))
			return add_part(lookup->path, part, strlen(part));
		size_t size = strcspn(part, "/");
		const char *rest = part + size;
		bool is_dots = size <= 2 && strspn(part, ".") == size;
		if (is_dots && size == 2)
			drop_part(lookup->path);
		if (!is_dots && !add_part(lookup->path, part, size))
			return false;
		part = rest;
		if (is_dots || (!*rest && !path->follows_link))
			continue;

		char target[PATH_MAX];
		if (!find_host_path(confinement, lookup))
			return false;
		if (!read_link(lookup->host_path, target))
			continue;
		if (++links > MOST_LINKS)
			return false;
		lookup->is_redirected |= !text_equal(lookup->path, lookup->host_path);
		drop_part(lookup->path);
		if (target[0] == '/')
			lookup->path[0] = '\0';
		char *longer = xformat("%s%s", target, rest);
		free_indirect(&pending);
		pending = longer;
		part = pending;
	}
	return true;
}

bool lookup_for_call(const struct broker_call *call, const struct call_path *path,
		     struct lookup *lookup)
{
	const struct confinement *confinement = call->broker->confinement;
	lookup->path[0] = '\0';
	lookup->is_redirected = false;
	if (path->text[0] != '/' && !find_start(call, path->dir_fd, lookup->path))
		return false;
	if (!walk(confinement, path, lookup))
		return false;
	if (!lookup->path[0])
		snprintf(lookup->path, sizeof lookup->path, "/");
	if (!find_host_path(confinement, lookup))
		return false;
	lookup->is_redirected |= !text_equal(lookup->path, lookup->host_path);
	lookup->place = lookup_place(confinement, lookup->path);
	return true;
}
