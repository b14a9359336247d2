/* A patch, applied to a file of text. A fuzzer cannot get past the footer's checksum, so that is
 * put right first. */
#include "tests/fuzz/target.h"

#include "common/format/patch.h"
#include "runtime/patch/apply.h"

#include <string.h>

enum { STEP_SIZE = 28, FOOTER_SIZE = 80, OLD_SIZE = 4096, MOST_WRITTEN = 16 << 20 };

static void mend_checksum(uint8_t *bytes, size_t size)
{
	if (size < FOOTER_SIZE)
		return;
	uint64_t count = cursor_u64(&(struct cursor){ .at = bytes + size - 16, .left = 8 });
	if (count > (size - FOOTER_SIZE) / STEP_SIZE)
		return;
	size_t checked = count * STEP_SIZE + FOOTER_SIZE - 8;
	store_number(bytes + size - 8, checksum(bytes + size - 8 - checked, checked), 8);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct error err;
	cleanup_free uint8_t *bytes = xmalloc(size);
	memcpy(bytes, data, size);
	mend_checksum(bytes, size);
	cleanup_fd int fd = file_of(bytes, size);
	cleanup_free char *path = xformat("/proc/self/fd/%d", fd);
	cleanup(patch_close) struct patch patch = PATCH_CLOSED;
	if (patch_open(path, &patch, &err) < 0 || patch.new_size > MOST_WRITTEN)
		return 0;
	vector_each (step, &patch.steps)
		if (step->data_offset + step->data_size > size)
			abort();

	uint8_t text[OLD_SIZE];
	memset(text, 'a', sizeof text);
	cleanup(bundle_close) struct bundle old = { .fd = file_of(text, sizeof text),
						    .size = sizeof text,
						    .trailer = { .id = patch.old_id,
								 .payload_size = 1 } };
	patch_apply(&old, path, "result", &err);
	return 0;
}
