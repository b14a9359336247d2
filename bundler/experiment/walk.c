#include "bundler/experiment/walk.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static void find_root(struct walk *walk, pid_t thread)
{
	cleanup_free char *link = xformat("/proc/%d/ns/mnt", thread);
	cleanup_free char *theirs = read_link_at(AT_FDCWD, link);
	cleanup_free char *ours = read_link_at(AT_FDCWD, "/proc/self/ns/mnt");
	if (theirs && ours && !text_equal(theirs, ours))
		snprintf(walk->root, sizeof walk->root, "/proc/%d/root", thread);
}

/* Its own /proc may number the processes in another way. */
static char *as_seen(const struct walk *walk, const char *path)
{
	return xformat("%s%s", path_under(path, "/proc") ? "" : walk->root, path);
}

static char *step(struct walk *walk, pid_t thread, const char *name, const struct table *aliases)
{
	if (text_equal(name, "..")) {
		vector_push(&walk->passed, walk->real);
		return pool_keep(&walk->pool, path_folder(walk->real));
	}
	char *next = pool_keep(&walk->pool, path_join(walk->real, name));
	if (text_equal(next, "/proc/self") || text_equal(next, "/proc/thread-self"))
		return pool_format(&walk->pool, "/proc/%d", thread);
	const char *alias = aliases ? table_get(aliases, next) : NULL;
	if (!alias)
		return next;
	walk->took_alias = true;
	return pool_copy(&walk->pool, alias);
}

void walk_path(struct walk *walk, pid_t thread, const char *path, bool follows_link,
	       const struct table *aliases)
{
	*walk = (struct walk){ .exists = true, .folder_exists = true };
	thread = thread ?: getpid();
	find_root(walk, thread);
	walk->real = pool_copy(&walk->pool, "/");
	walk->status.st_mode = S_IFDIR;
	char *rest = pool_copy(&walk->pool, path);
	for (int links = 0; rest && walk->exists;) {
		const char *name = strsep(&rest, "/");
		if (!*name || text_equal(name, "."))
			continue;
		char *folder = walk->real;
		walk->real = step(walk, thread, name, aliases);
		cleanup_free char *seen = as_seen(walk, walk->real);
		walk->exists = lstat(seen, &walk->status) == 0 && links < MOST_LINKS;
		/* The kernel follows the links of /proc to open files, and not by their text. */
		bool stops = !rest && (!follows_link || path_under(walk->real, "/proc"));
		if (!walk->exists || !S_ISLNK(walk->status.st_mode) || stops)
			continue;
		cleanup_free char *target = read_link_at(AT_FDCWD, seen) ?: xstrdup(".");
		vector_push(&walk->passed, walk->real);
		links++;
		walk->real = target[0] == '/' ? pool_copy(&walk->pool, "/") : folder;
		walk->status.st_mode = S_IFDIR;
		rest = pool_format(&walk->pool, "%s%s%s", target, rest ? "/" : "", rest ?: "");
	}
	if (rest && rest[strspn(rest, "/")]) {
		walk->folder_exists = false;
		walk->real = pool_format(&walk->pool, "%s/%s", walk->real, rest);
	}
}

void walk_free(struct walk *walk)
{
	free(walk->passed.items);
	pool_free(&walk->pool);
}

bool walk_sees_hosts(const struct walk *walk, const char *real)
{
	if (!*walk->root)
		return true;
	cleanup_free char *seen = as_seen(walk, real);
	struct stat theirs, ours;
	return lstat(seen, &theirs) == 0 && lstat(real, &ours) == 0 && is_same_file(&theirs, &ours);
}
