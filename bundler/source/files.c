/* Opens and lists a source's files. */
#include "bundler/source/host_path.h"

#include "bundler/source/node.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/bundle.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int source_open_real(const struct source_path *real)
{
	cleanup_free char *relative = node_relative_path(node_of(real));
	return openat(node_of(real)->location->fd, relative,
		      O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
}

int source_open(const struct source_path *path)
{
	const struct source_path *real = source_real(path);
	return real ? source_open_real(real) : -1;
}

const uint8_t *source_head(const struct source_path *real)
{
	struct source_node *node = node_of(real);
	if (node->head_generation == node->source->generation)
		return node->head;
	memset(node->head, 0, sizeof node->head);
	if (!S_ISREG(node->status.mode))
		return node->head;
	cleanup_fd int fd = source_open_real(real);
	if (fd < 0 || pread(fd, node->head, sizeof node->head, 0) < 0)
		return NULL;
	node->head_generation = node->source->generation;
	return node->head;
}

char *source_host_path(const struct source_path *path)
{
	const struct source_node *node = node_of(source_real(path));
	if (!node)
		return NULL;
	const struct source *source = node->source;
	bool is_in_root = node->location == &source->root_location && source->root.path;
	cleanup_free char *relative = node_relative_path(node);
	cleanup_free char *whole = path_join(is_in_root ? source->root.path : "/", relative);
	return path_normal(whole);
}

char *source_read(const struct source_path *path, size_t limit, size_t *size)
{
	cleanup_fd int fd = source_open(path);
	return fd < 0 ? NULL : read_whole_file(fd, limit, size);
}

char *source_read_start(const struct source_path *path, size_t limit)
{
	cleanup_fd int fd = source_open(path);
	cleanup_free char *text = xcalloc(limit + 1, 1);
	return fd < 0 || read(fd, text, limit) < 0 ? NULL : steal(text);
}

int source_map(const struct source_path *path, struct mapping *mapping)
{
	cleanup_fd int fd = source_open(path);
	return fd < 0 ? -1 : mapping_open_fd(fd, mapping);
}

bool source_contains(const struct source_path *path, const char *text)
{
	cleanup_fd int fd = source_open(path);
	return file_range_contains(fd, 0, UINT64_MAX, text);
}

/* A layer may be a folder that holds TMPDIR, and with it the root itself. */
static bool is_scratch_folder(const struct source_path *path)
{
	const char *scratch = node_of(path)->source->root.scratch.path;
	return scratch && text_equal(path->name, path_name(scratch));
}

int source_list(const struct source_path *folder, source_path_list *children)
{
	const struct source_node *real = node_of(source_real(folder));
	if (!real)
		return -1;
	if (&real->path == folder && real->listing_generation == real->source->generation) {
		vector_each (child, real->listing)
			vector_push(children, *child);
		return 0;
	}
	cleanup_free char *relative = node_relative_path(real);
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder_at(real->location->fd, relative, &pool, &names) < 0)
		return -1;
	vector_each (name, &names) {
		const struct source_path *child = source_join(folder, *name);
		if (!is_scratch_folder(child))
			vector_push(children, child);
	}
	return 0;
}

/* glob(3) would follow an absolute link out of the source. */
void source_glob(const struct source_path *folder, const char *pattern, source_path_list *paths)
{
	if (!source_real(folder))
		return;
	pattern += strspn(pattern, "/");
	if (!*pattern) {
		vector_push(paths, folder);
		return;
	}
	cleanup_free char *part = xstrndup(pattern, strcspn(pattern, "/"));
	const char *rest = pattern + strlen(part);
	if (!strpbrk(part, "*?[\\")) {
		source_glob(source_join(folder, part), rest, paths);
		return;
	}
	cleanup_vector source_path_list children = { 0 };
	source_list(folder, &children);
	vector_each (child, &children)
		if (fnmatch(part, (*child)->name, 0) == 0)
			source_glob(*child, rest, paths);
}

bool source_is_bundle(const struct source_path *real)
{
	uint64_t size = source_status(real)->size;
	cleanup_fd int fd = source_open(real);
	return size >= TRAILER_SIZE &&
	       file_range_contains(fd, size - TRAILER_SIZE, TRAILER_SIZE, BUNDLE_MAGIC);
}
