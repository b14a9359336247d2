/* The functions that start a program. They find the bundle's programs by path and by name, and
 * give a script the bundle's interpreter where the kernel would take the host's. */
#include "common/system/shebang.h"
#include "runtime/redirect/redirect.h"

#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEFAULT_PATH "/bin:/usr/bin"

/* One call of exec or posix_spawn, apart from what it starts. */
struct start {
	bool searches;
	char *const *environment;
	void *spawn; /* the posix_spawn to call, or null for exec */
	pid_t *child;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
};

static int call_libc(const struct start *start, const char *path, char *const arguments[])
{
	if (start->spawn)
		return ((__typeof__(&posix_spawn))start->spawn)(start->child, path, start->actions,
								start->attributes, arguments,
								start->environment);
	return (start->searches ? LIBC(execvpe) : LIBC(execve))(path, arguments,
								start->environment);
}

static const char *packed_program(const char *name, char buffer[PATH_MAX])
{
	const char *path = tree_path("/" REDIRECT_NAMES "/", name, buffer);
	return path && path_is_program(path) ? path : NULL;
}

/* The first program of that name on PATH, as this process sees the folders; or null. */
static const char *search_path(const char *name, char buffer[PATH_MAX])
{
	for (const char *folder = getenv("PATH") ?: DEFAULT_PATH;; folder++) {
		char candidate[PATH_MAX];
		size_t length = strcspn(folder, ":");
		if (length + strlen(name) + 3 < sizeof candidate) {
			char *end = (char *)memcpy(candidate, folder, length) + length;
			stpcpy(stpcpy(end, length ? "/" : "./"), name);
			const char *path = redirect_path(candidate, TO_RUN, buffer);
			if (path_is_program(path))
				return path == buffer ? path :
							memcpy(buffer, path, strlen(path) + 1);
		}
		folder += length;
		if (!*folder)
			return packed_program(name, buffer);
	}
}

static bool script_is_in_tree(const char *path)
{
	char folder[PATH_MAX];
	if (path[0] == '/')
		return is_in_tree(path);
	return syscall(SYS_getcwd, folder, sizeof folder) > 0 && is_in_tree(folder);
}

/* The host's scripts are host programs: they get the bundle's interpreter only for want of any. */
static const char *packed_interpreter(const char *script, const char *interpreter,
				      char buffer[PATH_MAX])
{
	bool is_ours = script_is_in_tree(script);
	if (!strchr(interpreter, '/'))
		return is_ours || !path_exists("/usr/bin/env") ?
			       packed_program(interpreter, buffer) :
			       NULL;
	if (!is_ours && path_exists(interpreter))
		return NULL;
	const char *path = redirect_path(interpreter, TO_RUN, buffer);
	return path != interpreter ? path : NULL;
}

static int start_file(const struct start *start, const char *path, char *const arguments[],
		      int depth)
{
	char line[SHEBANG_SIZE], buffer[PATH_MAX];
	struct shebang shebang;
	read_start(path, line, sizeof line);
	const char *interpreter = NULL;
	if (depth < MAX_SCRIPT_DEPTH && shebang_parse(line, &shebang) && path_is_program(path))
		interpreter = packed_interpreter(path, shebang.interpreter, buffer);
	if (!interpreter)
		return call_libc(start, path, arguments);

	size_t count = 0;
	while (arguments && arguments[count])
		count++;
	const char **list = __builtin_alloca((count + SHEBANG_MAX_WORDS + 3) * sizeof *list),
		   **end = list;
	*end++ = interpreter;
	for (size_t i = 0; i < shebang.argument_count; i++)
		*end++ = shebang.arguments[i];
	*end++ = path;
	for (size_t i = 1; i < count; i++)
		*end++ = arguments[i];
	*end = NULL;
	return start_file(start, interpreter, (char *const *)list, depth + 1);
}

static int start_program(const struct start *start, const char *file, char *const arguments[])
{
	char buffer[PATH_MAX];
	const char *path = NULL;
	if (file && *file)
		path = start->searches && !strchr(file, '/') ? search_path(file, buffer) :
							       redirect_path(file, TO_RUN, buffer);
	return path ? start_file(start, path, arguments, 0) : call_libc(start, file, arguments);
}

static int execute(bool searches, const char *file, char *const arguments[],
		   char *const environment[])
{
	return start_program(&(struct start){ searches, environment, .spawn = NULL }, file,
			     arguments);
}

EXPORT(int, execve, const char *path, char *const arguments[], char *const environment[])
{
	return execute(false, path, arguments, environment);
}

EXPORT(int, execv, const char *path, char *const arguments[])
{
	return execute(false, path, arguments, environ);
}

EXPORT(int, execvpe, const char *file, char *const arguments[], char *const environment[])
{
	return execute(true, file, arguments, environment);
}

EXPORT(int, execvp, const char *file, char *const arguments[])
{
	return execute(true, file, arguments, environ);
}

static int execute_list(bool searches, bool takes_environment, const char *file, char *first,
			va_list rest)
{
	va_list counting;
	va_copy(counting, rest);
	size_t count = 1;
	for (const char *argument = first; argument; argument = va_arg(counting, char *))
		count++;
	va_end(counting);

	char **arguments = __builtin_alloca(count * sizeof *arguments);
	for (size_t i = 0; i < count; i++)
		arguments[i] = i == 0 ? first : va_arg(rest, char *);
	return execute(searches, file, arguments,
		       takes_environment ? va_arg(rest, char **) : environ);
}

#define EXECUTE_LIST(name, searches, takes_environment)                                    \
	EXPORT(int, name, const char *file, char *first, ...)                              \
	{                                                                                  \
		va_list rest;                                                              \
		va_start(rest, first);                                                     \
		int result = execute_list(searches, takes_environment, file, first, rest); \
		va_end(rest);                                                              \
		return result;                                                             \
	}

#define SPAWN(name, searches)                                                                  \
	EXPORT(int, name, pid_t *child, const char *file,                                      \
	       const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes, \
	       char *const arguments[], char *const environment[])                             \
	{                                                                                      \
		const struct start start = { searches, environment, NEXT(name),                \
					     child,    actions,	    attributes };              \
		return start_program(&start, file, arguments);                                 \
	}

/* clang-format off */
EXECUTE_LIST(execl, false, false)
EXECUTE_LIST(execlp, true, false)
EXECUTE_LIST(execle, false, true)
SPAWN(posix_spawn, false)
SPAWN(posix_spawnp, true)
/* clang-format on */
