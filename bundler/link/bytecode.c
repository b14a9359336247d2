#include "bundler/link/bytecode.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <endian.h>
#include <fnmatch.h>
#include <string.h>

/* A project's own caches are left to go stale: its sources are edited all the time. */
#define INSTALLED_CACHE "*/lib*/python[0-9]*/__pycache__/*.pyc"

/* Python 3.7 put a word of flags before the time. */
enum { FIRST_MAGIC_WITH_FLAGS = 3392 };
/* 2000-01-01, for modules whose own time is that of installing them. */
enum { FIXED_TIME = 946684800 };
/* The kinds of string in bytecode. Any may have the flag. */
enum { MARSHAL_FLAG = 0x80 };
#define SHORT_STRING_KINDS "zZ"
#define LONG_STRING_KINDS "aAut"

struct recorded_time {
	uint32_t value;
	size_t offset;
};

/* For DIR/__pycache__/NAME.cpython-311.pyc that is DIR/NAME.py. */
static struct tree_node *source_of(const struct tree *tree, const struct tree_node *cache)
{
	const char *name = path_name(cache->path);
	int folder_length = (int)(name - cache->path) - (int)strlen("__pycache__/");
	cleanup_free char *path =
		xformat("%.*s%.*s.py", folder_length, cache->path, (int)strcspn(name, "."), name);
	struct tree_node *node = tree_behind(tree, path);
	return node && node->type == ENTRY_FILE && node->origin ? node : NULL;
}

/* False if the cache goes by a hash, or is for a source of another size. */
static bool read_recorded_time(const struct tree_node *cache, uint64_t source_size,
			       struct recorded_time *time)
{
	struct cursor header = { .at = source_head(cache->origin->place),
				 .left = SOURCE_HEAD_SIZE };
	if (!header.at || cache->size < SOURCE_HEAD_SIZE)
		return false;
	uint32_t magic = cursor_u32(&header) & 0xffff;
	if (magic >= FIRST_MAGIC_WITH_FLAGS && cursor_u32(&header) != 0)
		return false;
	time->offset = SOURCE_HEAD_SIZE - header.left;
	time->value = cursor_u32(&header);
	return cursor_u32(&header) == (uint32_t)source_size;
}

void bytecode_keep_valid(struct tree *tree)
{
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(tree, &nodes);
	const char *doubtful = NULL;
	vector_each (item, &nodes) {
		struct tree_node *cache = *item;
		if (cache->type != ENTRY_FILE || !text_ends_with(cache->path, ".pyc") ||
		    fnmatch(INSTALLED_CACHE, cache->path, 0) != 0)
			continue;
		struct tree_node *source = source_of(tree, cache);
		struct recorded_time time;
		if (!source || !read_recorded_time(cache, source->size, &time))
			continue;
		bool is_current =
			time.value == (uint32_t)(source->origin->status.modified / 1000000000);
		if (source->flags & ENTRY_TIMED && !is_current)
			continue;
		if (!doubtful && !is_current)
			doubtful = source->origin->place->text;
		if (gathering_is_in_environment(tree->gathering, cache->origin->place)) {
			time.value = FIXED_TIME;
			edits_patch_number(tree_edits(tree, cache), time.offset, FIXED_TIME,
					   sizeof time.value);
		}
		source->flags |= ENTRY_TIMED;
		source->time = time.value;
	}
	if (doubtful)
		warn("bytecode-time",
		     cure("the bytecode will be used, so delete its __pycache__ if the file was "
			  "edited"),
		     "%s (and maybe other files) has the size that its bytecode records, but a "
		     "different modification time",
		     doubtful);
}

static bool is_kind(uint8_t byte, const char *kinds)
{
	int kind = byte & ~MARSHAL_FLAG;
	return kind && strchr(kinds, kind);
}

/* Where the string that holds just `text` starts, with its kind and length; null if there is none.
 */
static const uint8_t *find_string(const uint8_t *bytes, size_t size, const char *text,
				  const uint8_t **end)
{
	size_t length = strlen(text);
	const uint8_t *at = memmem(bytes, size, text, length);
	if (!at || at - bytes < 5)
		return NULL;
	*end = at + length;
	if (at[-1] == length && is_kind(at[-2], SHORT_STRING_KINDS))
		return at - 2;
	struct cursor field = { .at = at - 4, .left = 4 };
	if (cursor_u32(&field) == length && is_kind(at[-5], LONG_STRING_KINDS))
		return at - 5;
	return NULL;
}

void bytecode_relocate(struct tree *tree, struct tree_node *cache)
{
	if (!strstr(cache->path, "/__pycache__/"))
		return;
	const struct tree_node *source = source_of(tree, cache);
	size_t size;
	cleanup_free uint8_t *old =
		(uint8_t *)source_read(cache->origin->place, cache->size, &size);
	if (!source || !old)
		return;
	edits_apply(cache->edits, old, size, 0);

	byte_buffer new = { 0 };
	const uint8_t *end = old;
	const uint8_t *start = find_string(old, size, source->origin->place->text, &end);
	if (start) {
		/* Bytecode has no offsets, and this kind of string can hold any path. */
		byte_buffer_append(&new, old, (size_t)(start - old));
		uint8_t kind = (uint8_t)('u' | (*start & MARSHAL_FLAG));
		uint32_t length = htole32((uint32_t)strlen(source->path));
		byte_buffer_append(&new, &kind, sizeof kind);
		byte_buffer_append(&new, &length, sizeof length);
		byte_buffer_append(&new, source->path, strlen(source->path));
	} else {
		end = old;
	}
	byte_buffer_append(&new, end, size - (size_t)(end - old));
	cache->data = pool_keep(&tree->pool, new.items);
	cache->size = new.count;
}
