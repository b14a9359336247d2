/* glob and wordexp, whose own opendir and stat are out of our sight. */
#define WRAPPER_GROUP "reads"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/listings.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/status.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#define WILDCARDS "*?["

/* glob_t and a flag of glibc's, which musl's headers have no names for. */
struct glibc_glob {
	size_t count;
	char **paths;
	size_t offset;
	int flags;
	void (*closedir)(void *stream);
	void *(*readdir)(DIR *stream);
	void *(*opendir)(const char *path);
	int (*lstat)(const char *path, struct stat *status);
	int (*stat)(const char *path, struct stat *status);
};
_Static_assert(sizeof(struct glibc_glob) == sizeof(glob_t), "glob_t has another layout");
enum { GLOB_WITH_OWN_FUNCTIONS = 1 << 9 };

typedef int globber(const char *pattern, int flags, void *on_error, glob_t *found);

/* glob looks at nothing but the mode. */
static int read_mode(const char *path, void *result, int flags)
{
	struct path_request request = request_to(USE_READS, path);
	SERVE(&request);
	large_stat status;
	long failure = kernel_stat(AT_FDCWD, request.served, &status, flags);
	if (failure) {
		errno = (int)-failure;
		return -1;
	}
	*status_mode(result) = status.st_mode;
	return 0;
}

static int stat_for_glob(const char *path, struct stat *status)
{
	return read_mode(path, status, 0);
}

static int lstat_for_glob(const char *path, struct stat *status)
{
	return read_mode(path, status, AT_SYMLINK_NOFOLLOW);
}

/* Since 2.27 glob matches a dangling link. So does the older version that is kept beside it, but
 * that never calls gl_lstat. */
static int stat_for_older_glob(const char *path, struct stat *status)
{
	return stat_for_glob(path, status) == 0 ? 0 : lstat_for_glob(path, status);
}

static void *open_for_glob(const char *path)
{
	return listing_open(AT_FDCWD, path);
}

static void close_for_glob(void *stream)
{
	listing_close(stream);
}

/* glibc can be given the functions to use, and so sees all that the program would. */
static int glob_with_glibc(globber *next, bool is_large, const char *pattern, int flags,
			   void *on_error, glob_t *found)
{
	struct glibc_glob *hooks = (void *)found;
	hooks->opendir = open_for_glob;
	hooks->readdir = is_large ? listing_read64 : listing_read;
	hooks->closedir = close_for_glob;
	bool is_current = next == NEXT_AS(globber *, "glob", NULL) ||
			  next == NEXT_AS(globber *, "glob64", NULL);
	hooks->stat = is_current ? stat_for_glob : stat_for_older_glob;
	hooks->lstat = lstat_for_glob;
	int result = next(pattern, flags | GLOB_WITH_OWN_FUNCTIONS, on_error, found);
	hooks->flags &= ~GLOB_WITH_OWN_FUNCTIONS;
	return result;
}

/* Looks for the pattern under the tree's root, and takes the root off what it finds. */
static int glob_in_tree(globber *next, const char *pattern, int flags, void *on_error,
			glob_t *found)
{
	const struct tree_place *tree = tree_get();
	size_t size = 2 * tree->root_length + strlen(pattern) + 1;
	struct buffer in_tree = buffer_in(__builtin_alloca(size), size);
	for (const char *at = tree->root; *at; at++) {
		if (strchr(WILDCARDS "\\", *at) && !(flags & GLOB_NOESCAPE))
			buffer_add(&in_tree, "\\");
		buffer_add_part(&in_tree, at, 1);
	}
	buffer_add(&in_tree, pattern);
	size_t earlier = (flags & GLOB_APPEND) ? found->gl_pathc : 0;
	int result = next(in_tree.text, flags, on_error, found);
	for (size_t i = earlier; result == 0 && i < found->gl_pathc; i++) {
		char *path = found->gl_pathv[found->gl_offs + i];
		memmove(path, path + tree->root_length, strlen(path + tree->root_length) + 1);
	}
	return result;
}

/* musl cannot, so the tree is searched where it serves the pattern, or the host has no match. */
static int glob_with_musl(globber *next, const char *pattern, int flags, void *on_error,
			  glob_t *found)
{
	if (pattern[0] != '/')
		return next(pattern, flags, on_error, found);
	struct path_request request = request_to(USE_READS, pattern);
	SERVE(&request);
	if (request.served != pattern && !request.is_in_tree)
		return next(request.served, flags, on_error, found);

	bool is_served = request.served != pattern;
	int result =
		is_served ? GLOB_NOMATCH : next(pattern, flags & ~GLOB_NOCHECK, on_error, found);
	if (result == GLOB_NOMATCH)
		result = glob_in_tree(next, pattern, flags & ~GLOB_NOCHECK, on_error, found);
	if (result == GLOB_NOMATCH && (flags & GLOB_NOCHECK))
		return next(pattern, flags, on_error, found);
	return result;
}

static int serve_glob(globber *next, bool is_large, const char *pattern, int flags, void *on_error,
		      glob_t *found)
{
	/* The caller's own functions pass through the wrappers. */
	if (!pattern || !found || (flags & GLOB_WITH_OWN_FUNCTIONS))
		return next(pattern, flags, on_error, found);
	if (libc_is_glibc())
		return glob_with_glibc(next, is_large, pattern, flags, on_error, found);
	return glob_with_musl(next, pattern, flags, on_error, found);
}

#define DEFINE_GLOB(id, name, version, is_large)                                               \
	WRAPPER(int, id, const char *pattern, int flags, void *on_error, glob_t *found)        \
	{                                                                                      \
		return serve_glob(NEXT_AS(globber *, name, version), is_large, pattern, flags, \
				  on_error, found);                                            \
	}

/* clang-format off */
EACH_VERSION(DEFINE_GLOB, glob, false)
#ifdef __i386__
/* Version 2.1 has an older struct dirent64, and is left alone. */
ONE_VERSION(DEFINE_GLOB, glob64, _v1, "@", "2.2", true)
ONE_VERSION(DEFINE_GLOB, glob64, _v2, "@@", "2.27", true)
ANY_VERSION(DEFINE_GLOB, __glob64_time64, true)
#else
EACH_VERSION(DEFINE_GLOB, glob64, true)
#endif
/* clang-format on */

/* Puts copies of the matches in the place of one word. Returns how many words stand there now. */
static size_t replace_word(wordexp_t *words, size_t index, const glob_t *found)
{
	size_t end = words->we_offs + words->we_wordc, added = found->gl_pathc - 1;
	char **list = realloc(words->we_wordv, (end + added + 1) * sizeof *list);
	if (!list)
		return 1;
	words->we_wordv = list;
	for (size_t i = 0; i < found->gl_pathc; i++) {
		char *copy = strdup(found->gl_pathv[i]);
		if (!copy)
			return i ? i : 1;
		if (i == 0) {
			free(list[index]);
		} else {
			memmove(list + index + i + 1, list + index + i,
				(end - index) * sizeof *list);
			words->we_wordc++;
		}
		list[index + i] = copy;
	}
	return found->gl_pathc;
}

/* A pattern that matches nothing on the host is left in the result, and gets a second try. */
EXPORT(int, wordexp, const char *text, wordexp_t *words, int flags)
{
	size_t earlier = (flags & WRDE_APPEND) ? words->we_wordc : 0;
	int result = NEXT(wordexp)(text, words, flags);
	/* Once there are quotes, the result no longer shows which wildcards were meant. */
	if (result != 0 || strpbrk(text, "\"'\\"))
		return result;
	for (size_t i = words->we_offs + earlier; i < words->we_offs + words->we_wordc;) {
		const char *pattern = words->we_wordv[i];
		glob_t found = { 0 };
		if (!strpbrk(pattern, WILDCARDS) || path_exists_at(AT_FDCWD, pattern) ||
		    serve_glob(NEXT_AS(globber *, "glob", NULL), false, pattern, 0, NULL, &found)) {
			i++;
			continue;
		}
		i += replace_word(words, i, &found);
		LIBC(globfree)(&found);
	}
	return 0;
}
