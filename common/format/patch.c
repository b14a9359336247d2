#include "common/format/patch.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "common/format/manifest.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_SIZE = 28, FOOTER_SIZE = 80, CHECKSUM_SIZE = 8 };

void patch_encode_end(byte_buffer *out, const struct patch *patch)
{
	size_t start = out->count;
	vector_each (step, &patch->steps) {
		append_number(out, step->old_offset, 8);
		append_number(out, step->old_size, 4);
		append_number(out, step->data_size, 4);
		append_number(out, step->size, 4);
		append_number(out, step->checksum, 8);
	}
	byte_buffer_append(out, patch->old_id.bytes, sizeof patch->old_id.bytes);
	byte_buffer_append(out, patch->new_id.bytes, sizeof patch->new_id.bytes);
	append_number(out, patch->steps.count, 8);
	append_number(out, checksum(out->items + start, out->count - start), CHECKSUM_SIZE);
}

int patch_fail_damaged(struct error *err, const char *detail)
{
	return fail(err, cure("get a fresh copy of the patch"), "damaged (%s)", detail);
}

static int fail_to_read(struct error *err)
{
	return fail_errno(err, cure("check its path and permissions"), "cannot read it");
}

static int check_magic(int fd, struct error *err)
{
	char magic[PATCH_MAGIC_SIZE + 1] = "";
	if (read_exactly(fd, magic, PATCH_MAGIC_SIZE, 0) < 0 && errno != ENODATA)
		return fail_to_read(err);
	if (text_equal(magic, PATCH_MAGIC))
		return 0;
	if (text_after(magic, "HOLDALL PATCH ") && strlen(magic) == PATCH_MAGIC_SIZE)
		return fail(err, cure("apply it with a newer holdall, or get a fresh copy"),
			    "its format is newer than this holdall can read");
	return fail(err, cure("specify a file that 'holdall diff -o' wrote"), "not a patch");
}

static bool is_sound(const struct patch_step *step)
{
	return step->size > 0 && step->size <= PATCH_MAX_STEP_SIZE &&
	       step->old_offset <= TREE_MAX_SIZE * 2 && step->old_size <= PATCH_MAX_INPUT_SIZE &&
	       step->data_size <= PATCH_MAX_INPUT_SIZE &&
	       (step->data_size > 0 || step->old_size == step->size);
}

static int parse_steps(struct cursor *fields, uint64_t count, uint64_t data_end,
		       struct patch *patch, struct error *err)
{
	uint64_t data_offset = PATCH_MAGIC_SIZE;
	for (uint64_t i = 0; i < count; i++) {
		struct patch_step step = { .new_offset = patch->new_size,
					   .data_offset = data_offset };
		step.old_offset = cursor_u64(fields);
		step.old_size = cursor_u32(fields);
		step.data_size = cursor_u32(fields);
		step.size = cursor_u32(fields);
		step.checksum = cursor_u64(fields);
		if (!is_sound(&step))
			return patch_fail_damaged(err, "a step exceeds the limits");
		vector_push(&patch->steps, step);
		patch->new_size += step.size;
		data_offset += step.data_size;
	}
	if (data_offset != data_end)
		return patch_fail_damaged(err, "its size differs from the recorded size");
	if (patch->new_size > TREE_MAX_SIZE * 2)
		return patch_fail_damaged(err, "its result is too large for a bundle");
	return 0;
}

static int read_end(struct patch *patch, uint64_t size, struct error *err)
{
	uint8_t number[8];
	if (size < PATCH_MAGIC_SIZE + FOOTER_SIZE)
		return patch_fail_damaged(err, "its end is missing");
	if (read_exactly(patch->fd, number, sizeof number, size - CHECKSUM_SIZE - sizeof number) <
	    0)
		return fail_to_read(err);
	uint64_t count = cursor_u64(&(struct cursor){ .at = number, .left = sizeof number });
	size_t end_size = count * STEP_SIZE + FOOTER_SIZE;
	if (count > PATCH_MAX_STEPS || end_size > size - PATCH_MAGIC_SIZE)
		return patch_fail_damaged(err, "its end is missing");

	cleanup_free uint8_t *end = xmalloc(end_size);
	if (read_exactly(patch->fd, end, end_size, size - end_size) < 0)
		return fail_to_read(err);
	struct cursor fields = { .at = end, .left = end_size };
	struct cursor recorded = cursor_at(fields, end_size - CHECKSUM_SIZE);
	if (cursor_u64(&recorded) != checksum(end, end_size - CHECKSUM_SIZE))
		return patch_fail_damaged(err, "its list of steps fails its checksum");
	if (parse_steps(&fields, count, size - end_size, patch, err) < 0)
		return -1;
	patch->old_id = cursor_digest(&fields);
	patch->new_id = cursor_digest(&fields);
	return 0;
}

int patch_open(const char *path, struct patch *patch, struct error *err)
{
	*patch = (struct patch){ .fd = open_to_read_at(AT_FDCWD, path) };
	struct stat status;
	if (patch->fd < 0 || fstat(patch->fd, &status) < 0)
		return fail_to_read(err);
	if (!S_ISREG(status.st_mode))
		return fail(err, cure("save the patch as a file first"), "not a regular file");
	if (check_magic(patch->fd, err) < 0)
		return -1;
	return read_end(patch, (uint64_t)status.st_size, err);
}

void patch_close(struct patch *patch)
{
	close_indirect(&patch->fd);
	free(patch->steps.items);
	*patch = PATCH_CLOSED;
}
