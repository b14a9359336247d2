/* Looks paths up in the table. */
#include "runtime/redirect/redirect.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static char root[TREE_ROOT_SIZE];
static size_t root_length;
static const uint32_t *table;

static bool has_access(const char *path, int mode)
{
	int saved = errno;
	bool allowed = syscall(SYS_faccessat, AT_FDCWD, path, mode) == 0;
	errno = saved;
	return allowed;
}

bool path_is_program(const char *path)
{
	char as_folder[PATH_MAX + 1];
	if (strlen(path) >= PATH_MAX || !has_access(path, X_OK))
		return false;
	stpcpy(stpcpy(as_folder, path), "/");
	return !has_access(as_folder, F_OK);
}

static long open_directly(const char *path)
{
	return syscall(SYS_openat, AT_FDCWD, path, O_CLOEXEC | O_NONBLOCK | O_LARGEFILE);
}

/* Under Landlock a file can be seen and still not be opened, and then the host has none to give. */
bool path_exists(const char *path)
{
	int saved = errno;
	long fd = open_directly(path);
	if (fd >= 0)
		syscall(SYS_close, fd);
	errno = saved;
	return fd >= 0;
}

size_t read_start(const char *path, char *text, size_t size)
{
	int saved = errno;
	long fd = open_directly(path), length = fd < 0 ? 0 : syscall(SYS_read, fd, text, size - 1);
	if (fd >= 0)
		syscall(SYS_close, fd);
	errno = saved;
	length = length < 0 ? 0 : length;
	text[length] = '\0';
	return (size_t)length;
}

static const char *join(const char *first, const char *second, const char *third,
			char buffer[PATH_MAX])
{
	if (strlen(first) + strlen(second) + strlen(third) >= PATH_MAX)
		return NULL;
	stpcpy(stpcpy(stpcpy(buffer, first), second), third);
	return buffer;
}

/* Another library's constructor may come first, and the program may change its root later. Two
 * threads that get here together both write the same values. */
__attribute__((constructor)) static void load_table(void)
{
	static const uint32_t no_entries = 0;
	if (__atomic_load_n(&table, __ATOMIC_ACQUIRE))
		return;
	int saved = errno;
	const char *own = own_path();
	root_length = (size_t)(strrchr(own, '/') - own) - strlen("/" TREE_PRIVATE);
	memcpy(root, own, root_length);

	char path[PATH_MAX];
	long fd = open_directly(join(root, "/", REDIRECT_TABLE, path));
	long size = fd < 0 ? 0 : syscall(SYS_lseek, fd, 0, SEEK_END);
#ifdef SYS_mmap2
	void *mapped = (void *)syscall(SYS_mmap2, 0, size, PROT_READ, MAP_PRIVATE, fd, 0);
#else
	void *mapped = (void *)syscall(SYS_mmap, 0L, size, PROT_READ, MAP_PRIVATE, fd, 0L);
#endif
	if (fd >= 0)
		syscall(SYS_close, fd);
	__atomic_store_n(&table, mapped == MAP_FAILED ? &no_entries : mapped, __ATOMIC_RELEASE);
	errno = saved;
}

const char *tree_path(const char *first, const char *second, char buffer[PATH_MAX])
{
	load_table();
	return join(root, first, second, buffer);
}

bool is_in_tree(const char *path)
{
	load_table();
	return strncmp(path, root, root_length) == 0 &&
	       (path[root_length] == '/' || !path[root_length]);
}

/* The candidates of the key that is the first `length` bytes of `key`, or null. */
static const char *find(const char *key, size_t length)
{
	for (uint32_t low = 0, high = table[0]; low < high;) {
		uint32_t middle = low + (high - low) / 2;
		const char *entry = (const char *)table + table[1 + middle];
		int order = strncmp(key, entry, length);
		if (order == 0 && entry[length] == '\0')
			return entry + length + 1;
		if (order > 0)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

static const char *choose(const char *candidate, const char *rest, char buffer[PATH_MAX])
{
	for (;;) {
		bool in_tree = candidate[0] == REDIRECT_IN_TREE;
		const char *path = join(in_tree ? root : "", candidate + in_tree, rest, buffer);
		candidate += strlen(candidate) + 1;
		if (!*candidate || (path && path_exists(path)))
			return path;
	}
}

/* Tries the key itself and then each folder above it. */
static const char *look_up(const char *key, const char *ending, char buffer[PATH_MAX])
{
	size_t length = strlen(key);
	const char *candidates = find(key, length);
	if (candidates)
		return choose(candidates, ending, buffer);
	while (length-- > 1)
		if (key[length] == '/' && (candidates = find(key, length + 1)))
			return choose(candidates, key + length, buffer);
	return NULL;
}

/* Drops ".", ".." and repeated slashes. The result is never longer. */
static void normalise(const char *path, char *normal)
{
	char *end = normal;
	while (*(path += strspn(path, "/"))) {
		size_t length = strcspn(path, "/");
		if (length == 2 && path[0] == '.' && path[1] == '.') {
			while (end > normal && *--end != '/')
				continue;
		} else if (length != 1 || path[0] != '.') {
			*end++ = '/';
			end = (char *)memcpy(end, path, length) + length;
		}
		path += length;
	}
	*end = '\0';
}

/* Turns the end of `key`, after `skipped` bytes, into a key of another kind. */
static const char *look_up_as(char kind, char *key, size_t skipped, char buffer[PATH_MAX])
{
	char *start = key + skipped - 1, replaced = *start;
	*start = kind;
	const char *found = look_up(start, "", buffer);
	*start = replaced;
	return found;
}

const char *redirect_path(const char *path, enum purpose purpose, char buffer[PATH_MAX])
{
	if (!path || path[0] != '/' || strlen(path) >= PATH_MAX)
		return path;
	char room[1 + PATH_MAX], *key = room + 1;
	room[0] = '\0';
	normalise(path, key);
	if (is_in_tree(key))
		return look_up_as(REDIRECT_IN_TREE, key, root_length, buffer) ?: path;

	const char *found = purpose == TO_RUN ? look_up_as(REDIRECT_TO_RUN, key, 0, buffer) : NULL;
	if (!found)
		found = look_up(key, path[strlen(path) - 1] == '/' ? "/" : "", buffer);
	const char *home = found || !strstr(key, "/.") ? NULL : getenv("HOME");
	size_t length = home ? strlen(home) : 0;
	length -= length && home[length - 1] == '/';
	if (home && strncmp(key, home, length) == 0 && key[length] == '/')
		found = look_up_as(REDIRECT_IN_HOME, key, length, buffer);
	/* Where the host's own path won, the kernel should see it as it was given. */
	return found && strcmp(found, key) != 0 ? found : path;
}

const char *redirect_setting(const char *key, char buffer[PATH_MAX])
{
	load_table();
	const char *candidates = find(key, strlen(key));
	if (!candidates)
		return NULL;
	return *candidates ? choose(candidates, "", buffer) : "";
}
