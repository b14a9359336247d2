#define WRAPPER_GROUP "loads"
#include "runtime/redirect/loader.h"

#include "runtime/redirect/kernel.h"
#include "runtime/redirect/lookup.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <string.h>
#include <unistd.h>

#define SEPARATORS ": ;"
/* Stands between the tree's root and an original path, so that the root can be taken off again. */
#define MARK "/./"

/* The value of one of the loader's variables, or null. */
static const char *loader_value(const char *variable)
{
	static const char names[][sizeof "LD_LIBRARY_PATH="] = { "LD_PRELOAD=", "LD_LIBRARY_PATH=",
								 "LD_AUDIT=" };
	if (variable[0] != 'L' || variable[1] != 'D')
		return NULL;
	for (size_t i = 0; i < sizeof names / sizeof *names; i++)
		if (strncmp(variable, names[i], strlen(names[i])) == 0)
			return variable + strlen(names[i]);
	return NULL;
}

size_t loader_variable_size(const char *variable)
{
	const char *value = loader_value(variable);
	if (!value)
		return 0;
	size_t paths = 1;
	for (const char *at = value; (at = strpbrk(at, SEPARATORS)); at++)
		paths++;
	return strlen(variable) + paths * (tree_get()->root_length + strlen(MARK)) + 1;
}

/* A folder that is only above added ones holds what the bundle's own search finds anyway. */
static bool is_added(const char *path)
{
	struct path_request request = request_to(USE_RUNS, path);
	SERVE(&request);
	if (!request.is_in_tree || request.served == path)
		return false;
	return lookup_path(KEY_TO_RUN, path).candidates ||
	       !(lookup_path(KEY_PATH, path).flags & REDIRECT_ABOVE);
}

void loader_serve_variable(const char *variable, struct buffer *served)
{
	const char *rest = loader_value(variable);
	buffer_add_part(served, variable, (size_t)(rest - variable));
	while (*rest) {
		size_t length = strcspn(rest, SEPARATORS), start = served->length;
		buffer_add_part(served, rest, length);
		if (rest[0] == '/' && is_added(served->text + start)) {
			buffer_cut(served, start);
			buffer_add(served, tree_get()->root);
			buffer_add(served, MARK);
			buffer_add_part(served, rest + 1, length - 1);
		}
		rest += length;
		if (*rest)
			buffer_add_part(served, rest++, 1);
	}
}

__attribute__((constructor)) static void restore_variables(void)
{
	for (char **variable = environ; variable && *variable; variable++) {
		char *at = (char *)loader_value(*variable);
		while (at && (at = strstr(at, tree_get()->root))) {
			char *rest = at + tree_get()->root_length;
			if (strncmp(rest, MARK, strlen(MARK)) == 0)
				memmove(at, rest + 2, strlen(rest + 2) + 1);
			at++;
		}
	}
}

/* A name without a slash is for the loader's own search. */
__attribute__((noinline)) static const char *serve_library(const char *path)
{
	const char *served = path && strchr(path, '/') ? serve_lasting(path, USE_RUNS) : NULL;
	return served ? served : path;
}

/* dlopen searches on behalf of whoever its return address lies in. So it has to be reached by a
 * jump, which the compiler makes only from a function without a buffer. */
#define DEFINE_DLOPEN(id, name, version, ...)                                                      \
	WRAPPER(void *, id, const char *path, int flags)                                           \
	{                                                                                          \
		return NEXT_AS(__typeof__(&wrap_##id), name, version)(serve_library(path), flags); \
	}
EACH_I386_VERSION(DEFINE_DLOPEN, dlopen, )

EXPORT(void *, dlmopen, long namespace_id, const char *path, int flags)
{
	return NEXT(dlmopen)(namespace_id, serve_library(path), flags);
}
