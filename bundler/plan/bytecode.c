#include "bundler/plan/bytecode.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>

/* A project's own caches are left to go stale: its sources are edited all the time. */
#define INSTALLED_CACHE "*/lib*/python[0-9]*/__pycache__/*.pyc"

/* Python 3.7 put a word of flags before the time. */
enum { FIRST_MAGIC_WITH_FLAGS = 3392 };

static struct node *source_of(const struct contents *contents, const struct node *cache)
{
	const char *name = path_name(cache->path);
	int folder_length = (int)(name - cache->path) - (int)strlen("__pycache__/");
	cleanup_free char *path =
		xformat("%.*s%.*s.py", folder_length, cache->path, (int)strcspn(name, "."), name);
	struct node *node = contents_behind(contents, path);
	return node && node->type == ENTRY_FILE ? node : NULL;
}

/* Returns true if the source's time is not the one that the cache records. */
static bool take_time(const struct contents *contents, const struct node *cache,
		      struct node *source)
{
	uint8_t bytes[16];
	cleanup_free char *host_path = source_host_path(contents->source, cache->origin);
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, host_path);
	if (fd < 0 || read_exactly(fd, bytes, sizeof bytes, 0) < 0)
		return false;
	struct cursor header = { .at = bytes, .left = sizeof bytes };
	if ((cursor_u32(&header) & 0xffff) >= FIRST_MAGIC_WITH_FLAGS && cursor_u32(&header) != 0)
		return false;
	uint32_t time = cursor_u32(&header);
	if (cursor_u32(&header) != (uint32_t)source->size)
		return false;
	source->flags |= ENTRY_TIMED;
	source->time = time;
	return time != (uint32_t)(source->changed_at / 1000000000);
}

void bytecode_keep_valid(struct contents *contents)
{
	cleanup_vector node_list nodes = { 0 };
	contents_list(contents, &nodes);
	const char *doubtful = NULL;
	vector_each (node, &nodes) {
		if ((*node)->type != ENTRY_FILE || !text_ends_with((*node)->path, ".pyc") ||
		    fnmatch(INSTALLED_CACHE, (*node)->path, 0) != 0)
			continue;
		struct node *source = source_of(contents, *node);
		if (source && !(source->flags & ENTRY_TIMED) &&
		    take_time(contents, *node, source) && !doubtful)
			doubtful = source->origin;
	}
	if (doubtful)
		warn("pack",
		     cure("the bytecode will be used, so delete its __pycache__ if the file was "
			  "edited"),
		     "%s, and maybe more, has the size but not the time that its bytecode records",
		     doubtful);
}
