/* The functions that start a program. They find the bundle's programs by path and by name, and
 * give a script the bundle's interpreter where the kernel would take the host's. */
#define WRAPPER_GROUP "starts"
#include "runtime/redirect/exec.h"

#include "common/system/shebang.h"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/loader.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/table.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_PATH "/bin:/usr/bin"

/* posix_spawn and pidfd_spawn, whose first argument receives the child's id or descriptor. */
typedef int spawner(int *child, const char *path, const posix_spawn_file_actions_t *actions,
		    const posix_spawnattr_t *attributes, char *const arguments[],
		    char *const environment[]);

/* One call of exec or posix_spawn, apart from what it starts. */
struct exec_call {
	bool searches;
	char *const *environment;
	spawner *spawn; /* null for exec */
	int *child;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
};

static size_t count_of(char *const list[])
{
	size_t count = 0;
	while (list && list[count])
		count++;
	return count;
}

static int call_libc(const struct exec_call *start, const char *path, char *const arguments[],
		     char *const environment[])
{
	if (start->spawn)
		return start->spawn(start->child, path, start->actions, start->attributes,
				    arguments, environment);
	if (!start->searches)
		return LIBC(execve)(path, arguments, environment);
	LIBC(execvpe)(path, arguments, environment);
	if (errno != ENOSYS)
		return -1;
	/* glibc before 2.11 has no execvpe. */
	if (environment != environ && path && strchr(path, '/'))
		return LIBC(execve)(path, arguments, environment);
	return LIBC(execvp)(path, arguments);
}

/* Without PATH, gcc finds neither its own folder nor the linker. */
static bool is_gcc_without_path(const char *path, char *const environment[])
{
	const char *name = path_last_part(path);
	if (strcmp(name, "gcc") != 0 && strcmp(name, "g++") != 0)
		return false;
	for (size_t i = 0; environment && environment[i]; i++)
		if (strncmp(environment[i], "PATH=", strlen("PATH=")) == 0)
			return false;
	return true;
}

static int start_packed_binary(const struct exec_call *start, const char *path,
			       char *const arguments[])
{
	char *const *environment = start->environment;
	if (is_gcc_without_path(path, environment)) {
		size_t count = count_of(environment);
		const char **longer = __builtin_alloca((count + 2) * sizeof *longer);
		for (size_t i = 0; i < count; i++)
			longer[i] = environment[i];
		longer[count] = "PATH=" DEFAULT_PATH;
		longer[count + 1] = NULL;
		environment = (char *const *)longer;
	}
	char **served = NULL;
	for (size_t i = 0, count = count_of(environment); i < count; i++) {
		size_t size = loader_variable_size(environment[i]);
		if (!size)
			continue;
		if (!served) {
			served = __builtin_alloca((count + 1) * sizeof *served);
			memmove(served, environment, (count + 1) * sizeof *served);
		}
		struct buffer variable = buffer_in(__builtin_alloca(size), size);
		loader_serve_variable(environment[i], &variable);
		served[i] = variable.text;
	}
	return call_libc(start, path, arguments, served ? served : environment);
}

static size_t named_program_size(const char *name)
{
	return tree_get()->root_length + sizeof "/" REDIRECT_NAMES "/" + strlen(name);
}

/* Finds the program that the bundle has under that name. */
static bool find_named_program(const char *name, struct buffer *path)
{
	buffer_add(path, tree_get()->root);
	buffer_add(path, "/" REDIRECT_NAMES "/");
	buffer_add(path, name);
	return path_is_program(path->text);
}

static int start_file(const struct exec_call *start, const struct path_request *file,
		      char *const arguments[], int depth);

static int start_script(const struct exec_call *start, const struct path_request *interpreter,
			const struct shebang *shebang, const char *script, char *const arguments[],
			int depth)
{
	size_t count = count_of(arguments);
	const char **list = __builtin_alloca((count + shebang->argument_count + 3) * sizeof *list);
	const char **end = list;
	*end++ = interpreter->served;
	for (size_t i = 0; i < shebang->argument_count; i++)
		*end++ = shebang->arguments[i];
	*end++ = script;
	for (size_t i = 1; i < count; i++)
		*end++ = arguments[i];
	*end = NULL;
	return start_file(start, interpreter, (char *const *)list, depth + 1);
}

static int start_file(const struct exec_call *start, const struct path_request *file,
		      char *const arguments[], int depth)
{
	char line[SHEBANG_SIZE];
	struct shebang shebang;
	const char *path = file->served;
	if (depth >= MAX_SCRIPT_DEPTH || !path_is_program(path) ||
	    !read_start(path, line, sizeof line) || !shebang_parse(line, &shebang)) {
		if (file->is_in_tree)
			return start_packed_binary(start, path, arguments);
		return call_libc(start, path, arguments, start->environment);
	}

	/* The host's scripts are host programs: they get our interpreter only for want of any. */
	const char *name = shebang.interpreter;
	bool is_by_env = !strchr(name, '/');
	if (!file->is_in_tree && path_can_be_read(is_by_env ? "/usr/bin/env" : name))
		return call_libc(start, path, arguments, start->environment);
	struct path_request interpreter = request_to(USE_RUNS, name);
	if (is_by_env) {
		size_t size = named_program_size(name);
		struct buffer named = buffer_in(__builtin_alloca(size), size);
		interpreter.served = find_named_program(name, &named) ? named.text : name;
		interpreter.is_in_tree = true;
	} else {
		SERVE(&interpreter);
	}
	if (interpreter.served == name)
		return call_libc(start, path, arguments, start->environment);
	return start_script(start, &interpreter, &shebang, path, arguments, depth);
}

/* Starts the program of that name in one of PATH's folders. Returns false if there is none. */
__attribute__((noinline)) static bool start_from_folder(const struct exec_call *start,
							const char *folder, size_t length,
							const char *name, char *const arguments[],
							int *result)
{
	size_t size = length + strlen("./") + strlen(name) + 1;
	struct buffer path = buffer_in(__builtin_alloca(size), size);
	buffer_add_part(&path, folder, length);
	buffer_add(&path, length ? "/" : "./");
	buffer_add(&path, name);
	struct path_request file = request_to(USE_RUNS, path.text);
	SERVE(&file);
	if (!path_is_program(file.served))
		return false;
	*result = start_file(start, &file, arguments, 0);
	return true;
}

static int start_by_name(const struct exec_call *start, const char *name, char *const arguments[])
{
	const char *folder = getenv("PATH");
	if (!folder)
		folder = DEFAULT_PATH;
	for (bool has_more = true; has_more;) {
		size_t length = strcspn(folder, ":");
		int result;
		if (length < PATH_MAX &&
		    start_from_folder(start, folder, length, name, arguments, &result))
			return result;
		has_more = folder[length] != '\0';
		folder += length + 1;
	}
	size_t size = named_program_size(name);
	struct buffer named = buffer_in(__builtin_alloca(size), size);
	if (!find_named_program(name, &named))
		return call_libc(start, name, arguments, start->environment);
	const struct path_request file = { .served = named.text, .is_in_tree = true };
	return start_file(start, &file, arguments, 0);
}

/* Whether this is `ldconfig -p`. Any other use of ldconfig is about the host, and goes there. */
static bool asks_for_libraries(const struct exec_call *start, const char *path,
			       char *const arguments[])
{
	if (count_of(arguments) != 2 ||
	    (strcmp(arguments[1], "-p") != 0 && strcmp(arguments[1], "--print-cache") != 0))
		return false;
	if (start->searches && strcmp(path, "ldconfig") == 0)
		return true;
	if (path_after(path, "/usr", strlen("/usr")))
		path += strlen("/usr");
	return strcmp(path, "/sbin/ldconfig") == 0 || strcmp(path, "/bin/ldconfig") == 0;
}

static int start_own_ldconfig(const struct exec_call *start, char *const arguments[])
{
	size_t size = tree_get()->root_length + sizeof "/" TREE_LDCONFIG;
	struct buffer path = buffer_in(__builtin_alloca(size), size);
	buffer_add(&path, tree_get()->root);
	buffer_add(&path, "/" TREE_LDCONFIG);
	return call_libc(start, path.text, arguments, start->environment);
}

static int start_program(const struct exec_call *start, const char *path, char *const arguments[])
{
	if (!path || !*path || strlen(path) >= PATH_MAX)
		return call_libc(start, path, arguments, start->environment);
	if (asks_for_libraries(start, path, arguments) &&
	    tree_setting(REDIRECT_LDCONFIG MACHINE_NAME))
		return start_own_ldconfig(start, arguments);
	if (start->searches && !strchr(path, '/'))
		return start_by_name(start, path, arguments);
	struct path_request file = request_to(USE_RUNS, path);
	SERVE(&file);
	return start_file(start, &file, arguments, 0);
}

static int execute(bool searches, const char *path, char *const arguments[],
		   char *const environment[])
{
	const struct exec_call start = { .searches = searches, .environment = environment };
	return start_program(&start, path, arguments);
}

int exec_at(int dir_fd, const char *path, char *const arguments[], char *const environment[],
	    int flags)
{
	if (flags == 0 && (dir_fd == AT_FDCWD || (path && path[0] == '/')))
		return execute(false, path, arguments, environment);
	struct path_request file = { .dir_fd = dir_fd, .path = path, .use = USE_RUNS };
	SERVE(&file);
	return (int)LIBC(syscall)(SYS_execveat, dir_fd, file.served, arguments, environment, flags);
}

int exec_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
	       const posix_spawnattr_t *attributes, char *const arguments[])
{
	const struct exec_call start = { .environment = environ,
					 .spawn = LIBC(posix_spawn),
					 .child = child,
					 .actions = actions,
					 .attributes = attributes };
	return start_program(&start, path, arguments);
}

EXPORT(int, execveat, int dir_fd, const char *path, char *const arguments[],
       char *const environment[], int flags)
{
	return exec_at(dir_fd, path, arguments, environment, flags);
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
	arguments[0] = first;
	for (size_t i = 1; i < count; i++)
		arguments[i] = va_arg(rest, char *);
	char **environment = takes_environment ? va_arg(rest, char **) : environ;
	return execute(searches, file, arguments, environment);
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

#define DEFINE_SPAWN(id, name, version, by_name)                                                  \
	WRAPPER(int, id, int *child, const char *file, const posix_spawn_file_actions_t *actions, \
		const posix_spawnattr_t *attributes, char *const arguments[],                     \
		char *const environment[])                                                        \
	{                                                                                         \
		const struct exec_call start = { .searches = by_name,                             \
						 .environment = environment,                      \
						 .spawn = NEXT_AS(spawner *, name, version),      \
						 .child = child,                                  \
						 .actions = actions,                              \
						 .attributes = attributes };                      \
		return start_program(&start, file, arguments);                                    \
	}

/* glibc before 2.20 keeps the pointer that it is given. */
EXPORT(int, posix_spawn_file_actions_addopen, void *actions, int fd, const char *path, int flags,
       mode_t mode)
{
	/* A relative path starts wherever earlier actions have led the child. */
	if (path[0] == '/' || (use_of_open_flags((unsigned)flags) & USE_WRITES))
		path = serve_lasting(path, use_of_open_flags((unsigned)flags));
	return path ? NEXT(posix_spawn_file_actions_addopen)(actions, fd, path, flags, mode) :
		      errno;
}

#define DEFINE_ADD_CHDIR(id, name, version, ...)                                      \
	WRAPPER(int, id, void *actions, const char *path)                             \
	{                                                                             \
		path = serve_lasting(path, USE_READS);                                \
		if (!path)                                                            \
			return errno;                                                 \
		return NEXT_AS(__typeof__(&wrap_##id), name, version)(actions, path); \
	}

/* clang-format off */
EXECUTE_LIST(execl, false, false)
EXECUTE_LIST(execlp, true, false)
EXECUTE_LIST(execle, false, true)
EACH_VERSION(DEFINE_SPAWN, posix_spawn, false)
EACH_VERSION(DEFINE_SPAWN, posix_spawnp, true)
ANY_VERSION(DEFINE_SPAWN, pidfd_spawn, false)
ANY_VERSION(DEFINE_SPAWN, pidfd_spawnp, true)
ANY_VERSION(DEFINE_ADD_CHDIR, posix_spawn_file_actions_addchdir, )
ANY_VERSION(DEFINE_ADD_CHDIR, posix_spawn_file_actions_addchdir_np, )
/* clang-format on */
