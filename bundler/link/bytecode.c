#include "bundler/link/bytecode.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fnmatch.h>
#include <string.h>

/* A project's own caches are left to go stale: its sources are edited all the time. */
#define INSTALLED_CACHE "*/lib*/python[0-9]*/__pycache__/*.pyc"

/* Python 3.7 put a word of flags before the time. */
enum { FIRST_MAGIC_WITH_FLAGS = 3392 };

/* For DIR/__pycache__/NAME.cpython-311.pyc that is DIR/NAME.py. */
static struct tree_node *source_of(const struct tree *tree, const struct tree_node *cache)
{
	const char *name = path_name(cache->path);
	int folder_length = (int)(name - cache->path) - (int)strlen("__pycache__/");
	cleanup_free char *path =
		xformat("%.*s%.*s.py", folder_length, cache->path, (int)strcspn(name, "."), name);
	struct tree_node *node = tree_behind(tree, path);
	return node && node->type == ENTRY_FILE ? node : NULL;
}

/* False if the cache goes by a hash, or is for a source of another size. */
static bool read_recorded_time(const struct tree_node *cache, uint64_t source_size, uint32_t *time)
{
	uint8_t bytes[16];
	cleanup_fd int fd = source_open(cache->origin->place);
	if (fd < 0 || read_exactly(fd, bytes, sizeof bytes, 0) < 0)
		return false;
	struct cursor header = { .at = bytes, .left = sizeof bytes };
	uint32_t magic = cursor_u32(&header) & 0xffff;
	if (magic >= FIRST_MAGIC_WITH_FLAGS && cursor_u32(&header) != 0)
		return false;
	*time = cursor_u32(&header);
	return cursor_u32(&header) == (uint32_t)source_size;
}

void bytecode_keep_valid(struct tree *tree)
{
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(tree, &nodes);
	const char *doubtful = NULL;
	vector_each (item, &nodes) {
		const struct tree_node *cache = *item;
		if (cache->type != ENTRY_FILE || !text_ends_with(cache->path, ".pyc") ||
		    fnmatch(INSTALLED_CACHE, cache->path, 0) != 0)
			continue;
		struct tree_node *source = source_of(tree, cache);
		uint32_t time;
		if (!source || (source->flags & ENTRY_TIMED) ||
		    !read_recorded_time(cache, source->size, &time))
			continue;
		source->flags |= ENTRY_TIMED;
		source->time = time;
		if (!doubtful && time != (uint32_t)(source->origin->status.modified / 1000000000))
			doubtful = source->origin->place->text;
	}
	if (doubtful)
		warn("bytecode-time",
		     cure("the bytecode will be used, so delete its __pycache__ if the file was "
			  "edited"),
		     "%s, and maybe more, has the size but not the time that its bytecode records",
		     doubtful);
}
