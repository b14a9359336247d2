/* Follows a source's links as the kernel would if the source were the root. */
#include "bundler/source/node.h"

#include "common/base/text.h"

#include <fcntl.h>
#include <string.h>

enum { MAX_LINKS = 40 };

const char *const merged_folders[] = { "/bin", "/sbin", "/lib", "/lib32", "/lib64", NULL };

char *node_relative_path(const struct source_node *node)
{
	return xformat("%s%s", node->location->path, node->path.text + node->location->top_length);
}

struct source_status source_status_of(const struct stat *status)
{
	return (struct source_status){
		.mode = status->st_mode,
		.owner = status->st_uid,
		.size = (uint64_t)status->st_size,
		.modified = (uint64_t)status->st_mtim.tv_sec * 1000000000 +
			    (uint64_t)status->st_mtim.tv_nsec,
		.device = status->st_dev,
		.inode = status->st_ino,
	};
}

bool source_status_is(const struct source_status *status, const struct stat *other)
{
	const struct stat own = { .st_dev = status->device, .st_ino = status->inode };
	return status->inode && is_same_file(&own, other);
}

static int read_status(struct source_node *node)
{
	cleanup_free char *relative = node_relative_path(node);
	struct stat status;
	if (fstatat(node->location->fd, relative, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return -1;
	node->status = source_status_of(&status);
	node->link_text = NULL;
	if (!S_ISLNK(status.st_mode))
		return 0;
	char *text = read_link_at(node->location->fd, relative);
	if (!text)
		return -1;
	node->link_text = pool_keep(&node->source->pool, text);
	return 0;
}

/* A reference in the root stands for a file or folder of a layer that was not copied. */
static int follow_reference(struct source_node *node)
{
	struct source *source = node->source;
	const char *target = root_reference_target(&source->root, node->link_text);
	if (!target)
		return 0;
	struct location *location = pool_new(&source->pool, struct location);
	*location = (struct location){
		.fd = source->host_location.fd,
		.path = target + 1,
		.top_length = strlen(node->path.text),
	};
	node->location = location;
	return read_status(node);
}

static bool imply_link(struct source_node *node)
{
	if (!node->source->has_implied_links || node->is_at_hand)
		return false;
	for (const char *const *folder = merged_folders; *folder; folder++) {
		if (text_equal(node->path.text, *folder)) {
			node->status = (struct source_status){ .mode = S_IFLNK | 0777 };
			node->link_text = pool_format(&node->source->pool, "usr%s", *folder);
			return true;
		}
	}
	return false;
}

/* The node's folder must be real. */
static int look_at(struct source_node *node)
{
	struct source *source = node->source;
	if (node->status_generation != source->generation) {
		if (node->path.folder)
			node->location = node_of(node->path.folder)->location;
		else
			node->location =
				node->is_at_hand ? &source->host_location : &source->root_location;
		node->status_generation = source->generation;
		node->status_errno = 0;
		if (read_status(node) < 0 || follow_reference(node) < 0)
			node->status_errno = errno;
		if (node->status_errno && imply_link(node))
			node->status_errno = 0;
	}
	if (!node->status_errno)
		return 0;
	errno = node->status_errno;
	return -1;
}

struct link_walk {
	source_path_list *passed; /* null if nobody wants to know */
	int links_left;
};

static struct source_node *resolve(struct source_node *node, struct link_walk *walk);

static struct source_node *find_place(struct source_node *node, struct link_walk *walk)
{
	if (!node->path.folder)
		return node;
	struct source_node *folder = resolve(node_of(node->path.folder), walk);
	if (!folder)
		return NULL;
	if (!S_ISDIR(folder->status.mode)) {
		errno = ENOTDIR;
		return NULL;
	}
	if (text_equal(node->path.name, "..")) {
		if (walk->passed)
			vector_push(walk->passed, &folder->path);
		return folder->path.folder ? node_of(folder->path.folder) : folder;
	}
	if (&folder->path == node->path.folder)
		return node;
	return node_of(source_join(&folder->path, node->path.name));
}

static struct source_node *follow_links(struct source_node *node, struct link_walk *walk)
{
	struct source_node *place = find_place(node, walk);
	if (!place || look_at(place) < 0)
		return NULL;
	if (!place->link_text)
		return place;
	if (walk->links_left-- <= 0) {
		errno = ELOOP;
		return NULL;
	}
	if (walk->passed)
		vector_push(walk->passed, &place->path);
	return resolve(node_of(source_join(place->path.folder, place->link_text)), walk);
}

static struct source_node *resolve(struct source_node *node, struct link_walk *walk)
{
	bool is_known = node->real_generation == node->source->generation;
	/* A path that is its own real path passes nothing. */
	if (is_known && (!walk->passed || node->real == node)) {
		if (!node->real)
			errno = node->real_errno;
		return node->real;
	}
	struct source_node *real = follow_links(node, walk);
	/* ELOOP depends on the links followed before this path, so it is not remembered. */
	if (real || errno != ELOOP) {
		node->real_generation = node->source->generation;
		node->real = real;
		node->real_errno = errno;
	}
	return real;
}

const struct source_path *source_walk(const struct source_path *path, source_path_list *passed)
{
	if (!path)
		return NULL;
	struct link_walk walk = { .passed = passed, .links_left = MAX_LINKS };
	struct source_node *real = resolve(node_of(path), &walk);
	return real ? &real->path : NULL;
}

const struct source_path *source_real(const struct source_path *path)
{
	return source_walk(path, NULL);
}

const struct source_path *source_place(const struct source_path *path)
{
	if (!path)
		return NULL;
	struct source_node *place =
		find_place(node_of(path), &(struct link_walk){ .links_left = MAX_LINKS });
	return place ? &place->path : NULL;
}

const struct source_status *source_status(const struct source_path *path)
{
	struct source_node *place = node_of(source_place(path));
	return place && look_at(place) == 0 ? &place->status : NULL;
}

const char *source_link_text(const struct source_path *path)
{
	return source_status(path) ? node_of(source_place(path))->link_text : NULL;
}

bool source_is_folder(const struct source_path *path)
{
	const struct source_status *status = source_status(source_real(path));
	return status && S_ISDIR(status->mode);
}

bool source_is_file(const struct source_path *path)
{
	const struct source_status *status = source_status(source_real(path));
	return status && S_ISREG(status->mode);
}
