#include "bundler/source/source.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/games"

enum { MAX_LINKS = 40 };

void source_free(struct source *source)
{
	table_free(&source->real_folders);
	pool_free(&source->pool);
}

const char *const source_merged_folders[] = { "/bin", "/sbin", "/lib", "/lib32", "/lib64", NULL };

static bool is_on_host(const struct source *source, const char *path)
{
	return source->root && !source->hides_host && path_under(path, SOURCE_HOST);
}

char *source_host_path(const struct source *source, const char *path)
{
	if (is_on_host(source, path))
		return xstrdup(source_plain_path(path));
	return source->root ? path_join(source->root, path) : xstrdup(path);
}

static bool is_implied_link(const struct source *source, const char *path)
{
	for (size_t i = 0; source->root && !source->hides_host && source_merged_folders[i]; i++)
		if (text_equal(path, source_merged_folders[i]))
			return true;
	return false;
}

int source_lstat(const struct source *source, const char *path, struct stat *status)
{
	cleanup_free char *host_path = source_host_path(source, path);
	int result = lstat(host_path, status);
	if (result == 0 || !is_implied_link(source, path))
		return result;
	*status = (struct stat){ .st_mode = S_IFLNK | 0777 };
	return 0;
}

char *source_read_link(const struct source *source, const char *path)
{
	cleanup_free char *host_path = source_host_path(source, path);
	char *target = read_link_at(AT_FDCWD, host_path);
	if (!target)
		return is_implied_link(source, path) ? xformat("usr%s", path) : NULL;
	if (target[0] != '/' || !is_on_host(source, path))
		return target;
	cleanup_free char *absolute = target;
	return path_join(SOURCE_HOST, absolute);
}

struct walk {
	struct source *source;
	string_list *passed;
	char *here; /* always a real path */
	bool in_folder;
	int links;
};

static void move_to(struct walk *walk, char *path)
{
	free(walk->here);
	walk->here = path;
}

static void note_passing(struct walk *walk, const char *path)
{
	if (walk->passed)
		vector_push(walk->passed, pool_copy(&walk->source->pool, path));
}

static int walk_path(struct walk *walk, const char *path);

static int walk_into(struct walk *walk, const char *name)
{
	cleanup_free char *next = path_join(walk->here, name);
	struct stat status;
	if (source_lstat(walk->source, next, &status) < 0)
		return -1;
	if (!S_ISLNK(status.st_mode)) {
		walk->in_folder = S_ISDIR(status.st_mode);
		move_to(walk, steal(next));
		return 0;
	}
	errno = ELOOP;
	if (++walk->links > MAX_LINKS)
		return -1;
	note_passing(walk, next);
	cleanup_free char *target = source_read_link(walk->source, next);
	return target ? walk_path(walk, target) : -1;
}

static int walk_path(struct walk *walk, const char *path)
{
	if (path[0] == '/')
		move_to(walk, xstrdup("/"));
	cleanup_free char *parts = xstrdup(path);
	for (char *rest = parts; rest;) {
		const char *name = strsep(&rest, "/");
		errno = ENOTDIR;
		if (!walk->in_folder)
			return -1;
		if (text_equal(name, "..")) {
			note_passing(walk, walk->here);
			if (!is_on_host(walk->source, walk->here) ||
			    !text_equal(walk->here, SOURCE_HOST))
				move_to(walk, path_folder(walk->here));
		} else if (*name && !text_equal(name, ".") && walk_into(walk, name) < 0) {
			return -1;
		}
	}
	return 0;
}

static const char *walk_from(struct source *source, const char *folder, const char *path,
			     string_list *passed)
{
	struct walk walk = { source, passed, xstrdup(folder), .in_folder = true };
	if (walk_path(&walk, path) == 0)
		return pool_keep(&source->pool, walk.here);
	free_indirect(&walk.here);
	return NULL;
}

const char *source_walk(struct source *source, const char *path, string_list *passed)
{
	return walk_from(source, "/", path, passed);
}

/* A search looks for many names in few folders. */
static const char *real_folder_of(struct source *source, const char *path)
{
	cleanup_free char *folder = path_folder(path);
	const char *real = table_get(&source->real_folders, folder);
	if (real)
		return real;
	cleanup_free char *as_folder = xformat("%s/", folder);
	real = source_walk(source, as_folder, NULL);
	if (real)
		table_put(&source->real_folders, pool_copy(&source->pool, folder), (void *)real);
	return real;
}

const char *source_real_path(struct source *source, const char *path)
{
	const char *folder = real_folder_of(source, path);
	return folder ? walk_from(source, folder, path_name(path), NULL) : NULL;
}

const char *source_real_place(struct source *source, const char *path)
{
	const char *folder = real_folder_of(source, path);
	cleanup_free char *place = folder ? path_join(folder, path_name(path)) : NULL;
	return place ? pool_keep(&source->pool, path_normal(place)) : NULL;
}

const char *source_user_path(struct source *source, const char *path)
{
	char *absolute = path_absolute(path);
	if (!absolute)
		return NULL;
	pool_keep(&source->pool, absolute);
	return path[0] == '/' ? absolute : source_host_place(source, absolute);
}

const char *source_host_place(struct source *source, const char *path)
{
	return source->root ? pool_keep(&source->pool, path_join(SOURCE_HOST, path)) : path;
}

const char *source_plain_path(const char *path)
{
	const char *rest = path_under(path, SOURCE_HOST);
	if (!rest)
		return path;
	return *rest ? rest : "/";
}

void source_tidy_text(char *text)
{
	while ((text = strstr(text, SOURCE_HOST "/")))
		memmove(text, text + strlen(SOURCE_HOST), strlen(text + strlen(SOURCE_HOST)) + 1);
}

const char *source_find_program(struct source *source, const char *name)
{
	cleanup_vector string_list folders = { 0 };
	pool_split(&source->pool,
		   source->root	  ? USUAL_PATH :
		   getenv("PATH") ?:
				    USUAL_PATH,
		   ":", &folders);
	vector_each (folder, &folders) {
		cleanup_free char *given = path_join(*folder, name);
		const char *path = source_user_path(source, given);
		const char *real = path ? source_real_path(source, path) : NULL;
		struct stat status;
		if (real && source_lstat(source, real, &status) == 0 && S_ISREG(status.st_mode) &&
		    (status.st_mode & 0111)) {
			/* pyenv and its kin put scripts there that only work on this machine. */
			if (!text_ends_with(*folder, "/shims"))
				return path;
			warn("pack", cure("name the real program to pack that one"),
			     "passing over %s, a version manager's stand-in", path);
		}
	}
	return NULL;
}
