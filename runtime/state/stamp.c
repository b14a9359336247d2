#include "runtime/state/stamp.h"

#include "common/base/cursor.h"
#include "common/base/files.h"
#include "common/base/hash.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { STAMP_MAX_SIZE = 16 << 20 };

static void append_state(byte_buffer *states, const char *path)
{
	struct stat status = { 0 };
	stat(path, &status);
	const uint64_t state[] = { status.st_dev, status.st_ino, (uint64_t)status.st_size,
				   (uint64_t)status.st_ctim.tv_sec,
				   (uint64_t)status.st_ctim.tv_nsec };
	byte_buffer_append(states, state, sizeof state);
}

void stamp_watch(struct stamp *stamp, const char *path)
{
	if (string_list_has(&stamp->watched, path))
		return;
	vector_push(&stamp->watched, pool_copy(&stamp->pool, path));
	append_state(&stamp->states, path);
}

void stamp_use(struct stamp *stamp, const char *path)
{
	string_list_add_once(&stamp->used, pool_copy(&stamp->pool, path));
}

static void append_paths(byte_buffer *bytes, const string_list *paths, bool is_used)
{
	vector_each (path, paths) {
		byte_buffer_append(bytes, &is_used, 1);
		append_string(bytes, *path);
	}
}

/* The file holds a checksum of the states, the result, and each path after a byte for its use. */
int stamp_save(const struct stamp *stamp, const char *file)
{
	cleanup_vector byte_buffer bytes = { 0 };
	append_number(&bytes, checksum(stamp->states.items, stamp->states.count), sizeof(uint64_t));
	append_string(&bytes, stamp->result);
	append_paths(&bytes, &stamp->watched, false);
	append_paths(&bytes, &stamp->used, true);
	return replace_file(file, bytes.items, bytes.count, 0644);
}

bool stamp_load(struct stamp *stamp, const char *file)
{
	size_t size;
	uint8_t *data = (uint8_t *)read_whole_file_at(AT_FDCWD, file, STAMP_MAX_SIZE, &size);
	if (!data)
		return false;
	pool_keep(&stamp->pool, data);
	struct cursor bytes = { .at = data, .left = size };
	uint64_t sum = cursor_u64(&bytes);
	stamp->result = cursor_string(&bytes);
	cleanup_vector byte_buffer states = { 0 };
	while (bytes.left && !bytes.failed) {
		bool is_used = cursor_number(&bytes, 1);
		const char *path = cursor_string(&bytes);
		if (is_used)
			vector_push(&stamp->used, path);
		else
			append_state(&states, path);
	}
	if (!bytes.failed && sum == checksum(states.items, states.count))
		return true;
	stamp->used.count = 0;
	return false;
}

void stamp_free(struct stamp *stamp)
{
	free(stamp->watched.items);
	free(stamp->used.items);
	free(stamp->states.items);
	pool_free(&stamp->pool);
}
