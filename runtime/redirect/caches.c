#include "runtime/redirect/caches.h"

#include "common/format/layout.h"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/tree.h"

#include <string.h>

#define CACHES "/" TREE_HOSTS "/caches"
#define PYTHON_FOLDER "__pycache__"

bool path_is_cache(const char *path)
{
	/* Python 2 keeps its bytecode in the folder of the source. */
	const char *extension = strrchr(path, '.');
	if (extension && (strcmp(extension, ".pyc") == 0 || strcmp(extension, ".pyo") == 0))
		return true;
	const char *folder = strstr(path, PYTHON_FOLDER);
	return folder && (folder == path || folder[-1] == '/') &&
	       path_after(folder, PYTHON_FOLDER, strlen(PYTHON_FOLDER));
}

/* The link leads to a folder that is made on first use. */
__attribute__((noinline)) static void make_hosts_folder(void)
{
	char memory[TREE_ROOT_SIZE + NAME_MAX], target[NAME_MAX];
	struct buffer path = BUFFER_IN(memory);
	buffer_add(&path, tree_get()->root);
	buffer_add(&path, "/" TREE_HOSTS);
	long length = kernel_call(SYS_readlinkat, AT_FDCWD, path.text, target, sizeof target);
	if (length <= 0)
		return;
	buffer_cut(&path, (size_t)(path_last_part(path.text) - path.text));
	buffer_add_part(&path, target, (size_t)length);
	buffer_normalise(&path);
	folders_make(path.text, path.length, 0755);
}

/* Whether the caches' folder is there. Most trees never get one, and then a read costs nothing. A
 * process that started before another made it reads the caches from its own first write on. */
static enum { UNKNOWN, MISSING, PRESENT } folder_state;

static void move_to_caches(struct buffer *path)
{
	buffer_replace_start(path, tree_get()->root_length, tree_get()->root, CACHES);
}

static void move_to_tree(struct buffer *path)
{
	buffer_replace_start(path, tree_get()->root_length + strlen(CACHES), tree_get()->root, "");
}

static bool is_cached(struct buffer *path)
{
	if (folder_state == MISSING)
		return false;
	move_to_caches(path);
	if (path->is_full)
		return false;
	if (folder_state == UNKNOWN) {
		char *end = path->text + tree_get()->root_length + strlen(CACHES);
		*end = '\0';
		folder_state = path_exists_at(AT_FDCWD, path->text) ? PRESENT : MISSING;
		*end = '/';
	}
	bool exists = folder_state == PRESENT && path_exists_at(AT_FDCWD, path->text);
	move_to_tree(path);
	return exists;
}

static bool prepare_write(struct buffer *path, bool includes_last_part)
{
	move_to_caches(path);
	if (path->is_full)
		return false;
	if (folder_state != PRESENT)
		make_hosts_folder();
	folder_state = PRESENT;
	size_t folder_length = (size_t)(path_last_part(path->text) - 1 - path->text);
	folders_make(path->text, includes_last_part ? path->length : folder_length, 0755);
	return true;
}

bool caches_serve(struct buffer *path, unsigned use)
{
	bool is_folder = strcmp(path_last_part(path->text), PYTHON_FOLDER) == 0;
	if (!(use & USE_WRITES)) {
		/* A packed folder has more to list. A cached file is newer than a packed one. */
		if (!is_cached(path) || (is_folder && path_exists_at(AT_FDCWD, path->text)))
			return false;
		move_to_caches(path);
		return true;
	}
	bool is_packed = path_exists_at(AT_FDCWD, path->text);
	/* Runtimes renew a stale file by renaming a new one over it. Any other change of a packed
	 * file is refused, as everywhere in the tree. */
	const unsigned renaming = USE_REPLACES | USE_LINK_ITSELF;
	if (is_packed && !is_folder && (use & renaming) != renaming && !is_cached(path))
		return false;
	if (is_packed && is_folder && (use & USE_LINK_ITSELF))
		return false;
	return prepare_write(path, is_packed && is_folder);
}
