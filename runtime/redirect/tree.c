#include "runtime/redirect/tree.h"

#include "common/format/user_copies.h"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/lookup.h"
#include "runtime/redirect/symbols.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static struct tree_place tree;
static bool is_loaded;

char *environment_value(const char *name)
{
	size_t length = strlen(name);
	for (char **variable = environ; variable && *variable; variable++)
		if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
			return *variable + length + 1;
	return NULL;
}

/* They are taken by their real path, because that is what the kernel says of a working folder. */
static void find_copies(void)
{
	static char memory[PATH_MAX];
	const char *name = lookup_key(KEY_SETTING, REDIRECT_WRITABLE, strlen(REDIRECT_WRITABLE));
	if (!name)
		return;
	struct user_data data = user_data_choose(environment_value);
	if (!data.folder)
		return;
	struct buffer path = BUFFER_IN(memory);
	buffer_add(&path, data.folder);
	buffer_add(&path, data.rest);
	buffer_add(&path, "/");
	buffer_add(&path, name);
	buffer_add(&path, "/" USER_COPIES_FILES);
	long fd = kernel_open(AT_FDCWD, path.text, O_RDONLY | O_DIRECTORY);
	if (fd < 0)
		return;
	static char real_memory[PATH_MAX];
	struct buffer real = BUFFER_IN(real_memory);
	tree.copies = buffer_set_to_fd(&real, (int)fd) ? real.text : path.text;
	tree.copies_length = strlen(tree.copies);
	kernel_close(fd);
}

/* Another library's constructor may call a wrapper before this one has run. It is not left to the
 * first call, as the program may have changed its root or its variables by then. */
__attribute__((constructor)) static void load_tree(void)
{
	static char root[TREE_ROOT_SIZE], table_path[TREE_ROOT_SIZE + sizeof REDIRECT_TABLE];
	if (__atomic_load_n(&is_loaded, __ATOMIC_ACQUIRE))
		return;
	/* Two threads that get here together write the same bytes. */
	const char *own = own_path();
	size_t length = (size_t)(strrchr(own, '/') - own) - strlen("/" TREE_PRIVATE);
	// NOLINTNEXTLINE(bugprone-not-null-terminated-result): the array starts as zeros
	tree.root = memmove(root, own, length);
	tree.root_length = length;
	memmove(table_path, root, tree.root_length);
	memmove(table_path + length, "/" REDIRECT_TABLE, sizeof("/" REDIRECT_TABLE));
	lookup_load(table_path);
	find_copies();
	__atomic_store_n(&is_loaded, true, __ATOMIC_RELEASE);
}

const struct tree_place *tree_get(void)
{
	if (!__atomic_load_n(&is_loaded, __ATOMIC_ACQUIRE))
		load_tree();
	return &tree;
}

/* A function of its own, so that the memory is given back before the caller goes on. */
__attribute__((noinline)) static bool tree_has(const char *relative)
{
	size_t size = tree_get()->root_length + strlen(relative) + 1;
	struct buffer path = buffer_in(__builtin_alloca(size), size);
	buffer_add(&path, tree.root);
	buffer_add(&path, relative);
	return path_exists_at(AT_FDCWD, path.text);
}

bool tree_is_extracted(void)
{
	static enum { UNKNOWN, CACHED, EXTRACTED } kind;
	if (kind == UNKNOWN)
		kind = tree_has("/" TREE_LOCATION) ? EXTRACTED : CACHED;
	return kind == EXTRACTED;
}

const char *tree_relative(const char *path)
{
	tree_get();
	const char *relative = path_after(path, tree.root, tree.root_length);
	if (relative && path_after(relative, "/" TREE_HOSTS, strlen("/" TREE_HOSTS)))
		return NULL;
	return relative;
}

bool tree_has_copy(const char *relative)
{
	if (!tree_get()->copies)
		return false;
	for (const char *path = lookup_next(tree_setting(REDIRECT_WRITABLE)); *path;
	     path = lookup_next(path)) {
		size_t length = strlen(path);
		bool is_folder = path[length - 1] == '/';
		if (path_after(relative, path, is_folder ? length - 1 : length))
			return true;
		/* A file's journal, lock or next version has a name that starts with the file's. */
		if (!is_folder && strncmp(relative, path, length) == 0 &&
		    !strchr(relative + length, '/') && !tree_has(relative))
			return true;
	}
	return false;
}

const char *tree_setting(const char *name)
{
	tree_get();
	return lookup_key(KEY_SETTING, name, strlen(name));
}

bool tree_add_setting_path(const char *name, struct buffer *buffer)
{
	const char *candidate = tree_setting(name);
	if (!candidate || candidate[0] != REDIRECT_IN_TREE)
		return false;
	buffer_add(buffer, tree.root);
	buffer_add(buffer, candidate + 1);
	return !buffer->is_full;
}
