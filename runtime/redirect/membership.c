#include "runtime/redirect/membership.h"

#include "runtime/redirect/kernel.h"
#include "runtime/redirect/tree.h"

#include <limits.h>
#include <string.h>

enum { MAX_LINKS = 40, SHORT_PATH = 256 };

/* The library's own twin of is_same_file, which needs common/base. */
static bool is_same_inode(const large_stat *a, const large_stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static const large_stat *root_status(void)
{
	static large_stat status;
	static bool is_known;
	if (!__atomic_load_n(&is_known, __ATOMIC_ACQUIRE)) {
		kernel_stat(AT_FDCWD, tree_get()->root, &status, 0);
		__atomic_store_n(&is_known, true, __ATOMIC_RELEASE);
	}
	return &status;
}

static bool may_be_in_tree(const large_stat *folder)
{
	return !(folder->st_mode & ANY_WRITE_BIT) && folder->st_dev == root_status()->st_dev;
}

static bool holds_folder(int dir_fd, const char *path)
{
	large_stat status;
	if (kernel_stat(dir_fd, path, &status, 0) < 0)
		return false;
	long fd = -1;
	while (may_be_in_tree(&status) && !is_same_inode(&status, root_status())) {
		long next = fd < 0 ? kernel_open(dir_fd, path, O_PATH | O_DIRECTORY) :
				     kernel_open((int)fd, "..", O_PATH | O_DIRECTORY);
		kernel_close(fd);
		fd = next;
		/* The host's root is its own parent. */
		unsigned long long inode = status.st_ino;
		if (fd < 0 || kernel_stat((int)fd, "..", &status, 0) < 0 || status.st_ino == inode)
			break;
	}
	kernel_close(fd);
	return is_same_inode(&status, root_status());
}

/* Replaces the path with what its last part links to, as often as it does. */
static void follow_links(int dir_fd, struct buffer *path)
{
	for (int i = 0; i < MAX_LINKS && !path->is_full; i++) {
		/* The target is read into the room after the path. */
		char *target = path->text + path->length + 1;
		size_t room = path->size - path->length - 1;
		long length = kernel_call(SYS_readlinkat, dir_fd, path->text, target, room);
		path->is_full = room == 0 || length == (long)room;
		if (length <= 0 || path->is_full)
			return;
		size_t folder_length = (size_t)(path_last_part(path->text) - path->text);
		buffer_cut(path, target[0] == '/' ? 0 : folder_length);
		buffer_add_part(path, target, (size_t)length);
	}
}

/* Leaves the folder in which the kernel looks the last name up. */
static void cut_last_name(struct buffer *path)
{
	const char *name = path_last_part(path->text);
	if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
		return;
	buffer_cut(path, (size_t)(name - path->text));
	buffer_add(path, ".");
}

bool cached_tree_holds(int dir_fd, const char *path, bool follows_link)
{
	size_t length = strlen(path);
	if (length >= PATH_MAX)
		return false;
	const size_t sizes[] = { length + SHORT_PATH, 2 * PATH_MAX };
	for (size_t i = 0; i < 2; i++) {
		struct buffer place = buffer_in(__builtin_alloca(sizes[i]), sizes[i]);
		buffer_add(&place, path);
		/* A last slash makes the kernel follow a link in any case. */
		while (place.length > 1 && place.text[place.length - 1] == '/') {
			buffer_cut(&place, place.length - 1);
			follows_link = true;
		}
		if (follows_link)
			follow_links(dir_fd, &place);
		if (place.is_full)
			continue;
		if (tree_relative(place.text) && !strstr(place.text, "/.."))
			return !tree_is_extracted();
		cut_last_name(&place);
		return holds_folder(dir_fd, place.text) && !tree_is_extracted();
	}
	return false;
}

bool cached_tree_holds_fd(int fd)
{
	if (fd == AT_FDCWD)
		return cached_tree_holds(fd, ".", false);
	/* The start of the path is enough. */
	size_t size = tree_get()->root_length + 2;
	char memory[32], *start = __builtin_alloca(size);
	struct buffer link = BUFFER_IN(memory);
	buffer_add_fd_link(&link, fd);
	long length = kernel_call(SYS_readlinkat, AT_FDCWD, link.text, start, size - 1);
	if (length < 0)
		return cached_tree_holds(fd, ".", false);
	start[length] = '\0';
	return tree_relative(start) && !tree_is_extracted();
}
