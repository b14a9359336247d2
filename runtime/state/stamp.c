#include "runtime/state/stamp.h"

#include "common/base/cursor.h"
#include "common/base/files.h"
#include "common/base/hash.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

/* The file holds a checksum of the states, the result, and each path after a byte for its use. */
int stamp_save(const struct stamp *stamp, const char *file)
{
	cleanup_vector byte_buffer bytes = { 0 };
	uint8_t sum[8];
	store_number(sum, checksum(stamp->states.items, stamp->states.count), sizeof sum);
	byte_buffer_append(&bytes, sum, sizeof sum);
	byte_buffer_append(&bytes, stamp->result, strlen(stamp->result) + 1);
	for (size_t is_used = 0; is_used < 2; is_used++)
		vector_each (path, is_used ? &stamp->used : &stamp->watched) {
			byte_buffer_append(&bytes, &(bool){ is_used }, 1);
			byte_buffer_append(&bytes, *path, strlen(*path) + 1);
		}
	return replace_file(file, bytes.items, bytes.count, 0644);
}

bool stamp_load(struct stamp *stamp, const char *file)
{
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, file);
	struct stat status;
	if (fd < 0 || fstat(fd, &status) < 0)
		return false;
	size_t size = (size_t)status.st_size;
	uint8_t *data = pool_keep(&stamp->pool, xmalloc(size + 1));
	if (read_exactly(fd, data, size, 0) < 0)
		return false;
	struct cursor bytes = { .at = data, .left = size };
	uint64_t sum = cursor_u64(&bytes);
	stamp->result = cursor_string(&bytes);
	cleanup_vector byte_buffer states = { 0 };
	while (bytes.left) {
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
