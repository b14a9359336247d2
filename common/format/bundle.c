#include "common/format/bundle.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

/* The checksum covers the launch record and this much of the trailer. */
enum { TRAILER_CHECKED = 64 };

void trailer_append(byte_buffer *tail, const struct trailer *trailer)
{
	append_number(tail, trailer->stub_size, 8);
	append_number(tail, trailer->payload_size, 8);
	append_number(tail, trailer->manifest_size, 8);
	append_number(tail, trailer->launch_size, 8);
	byte_buffer_append(tail, trailer->id.bytes, sizeof trailer->id.bytes);
	size_t checked = trailer->launch_size + TRAILER_CHECKED;
	append_number(tail, checksum(tail->items + tail->count - checked, checked), 8);
	append_number(tail, trailer->format, 8);
	byte_buffer_append(tail, BUNDLE_MAGIC, 8);
}

int bundle_read(const struct bundle *bundle, void *data, size_t size, uint64_t offset,
		struct error *err)
{
	if (read_exactly(bundle->fd, data, size, offset) == 0)
		return 0;
	if (errno == ENODATA)
		return fail_damaged(err, "it shrank while it was read");
	error_set_errno(err, errno, cure("check the disk that holds it"), "cannot read it");
	err->kind = ERROR_BUNDLE_UNREADABLE;
	return -1;
}

/* Reads the bytes before the signature, or at the end if none is known yet. */
static int read_ending(const struct bundle *bundle, uint8_t bytes[TRAILER_SIZE], struct error *err)
{
	memset(bytes, 0, TRAILER_SIZE);
	uint64_t distance = (uint64_t)bundle->signature_size + TRAILER_SIZE;
	if (bundle->size >= distance &&
	    bundle_read(bundle, bytes, TRAILER_SIZE, bundle->size - distance, err) < 0)
		return -1;
	if (memcmp(bytes + TRAILER_SIZE - 8, BUNDLE_MAGIC, 8) != 0) {
		error_set(err, cure("get a fresh copy of the bundle"),
			  "not a bundle, or a damaged one: its end is missing, as after a broken "
			  "download or strip");
		err->kind = ERROR_BUNDLE_TRUNCATED;
		return -1;
	}
	return 0;
}

static int read_trailer(struct bundle *bundle, uint64_t *expected_checksum, struct error *err)
{
	uint8_t bytes[TRAILER_SIZE];
	if (read_ending(bundle, bytes, err) < 0)
		return -1;
	if (memcmp(bytes + TRAILER_SIZE - SIGNATURE_MARK_SIZE, SIGNATURE_MARK,
		   SIGNATURE_MARK_SIZE) == 0) {
		bundle->signature_size = SIGNATURE_BLOCK_SIZE;
		if (read_ending(bundle, bytes, err) < 0)
			return -1;
	}

	struct cursor fields = { .at = bytes, .left = sizeof bytes };
	struct trailer *trailer = &bundle->trailer;
	trailer->stub_size = cursor_u64(&fields);
	trailer->payload_size = cursor_u64(&fields);
	trailer->manifest_size = cursor_u64(&fields);
	trailer->launch_size = cursor_u64(&fields);
	trailer->id = cursor_digest(&fields);
	*expected_checksum = cursor_u64(&fields);
	uint64_t format = cursor_u64(&fields);
	if (format < 1 || format > BUNDLE_FORMAT) {
		error_set(err,
			  cure("use a newer holdall, or a fresh copy if the bundle is damaged"),
			  "it has format %" PRIu64 " and this holdall reads formats 1 to %d",
			  format, BUNDLE_FORMAT);
		err->kind = ERROR_BUNDLE_TOO_NEW;
		return -1;
	}
	trailer->format = (uint32_t)format;
	if (bundle->signature_size && format < FIRST_FORMAT_WITH_SIGNATURE)
		return fail_damaged(err, "its format does not support signatures");

	struct cursor file = { .left = bundle_unsigned_size(bundle) - sizeof bytes };
	const uint64_t parts[] = { trailer->stub_size, trailer->payload_size,
				   trailer->manifest_size, trailer->launch_size };
	for (size_t i = 0; i < COUNT(parts); i++)
		file.failed |= __builtin_sub_overflow(file.left, parts[i], &file.left);
	if (file.failed || file.left || trailer->launch_size > LAUNCH_MAX_SIZE ||
	    trailer->manifest_size > MANIFEST_MAX_SIZE)
		return fail_damaged(err, "its size differs from the recorded size");
	return 0;
}

int bundle_open(const char *path, struct bundle *bundle, struct error *err)
{
	*bundle = (struct bundle){ .fd = open_to_read_at(AT_FDCWD, path) };
	struct stat status;
	if (bundle->fd < 0 || fstat(bundle->fd, &status) < 0)
		return fail_errno(err, cure("check its path and permissions"), "cannot read it");
	if (!S_ISREG(status.st_mode))
		return fail(err, cure("specify a file that holdall pack wrote"),
			    "not a regular file");
	bundle->size = (uint64_t)status.st_size;

	uint64_t expected;
	if (read_trailer(bundle, &expected, err) < 0)
		return -1;
	size_t size = bundle->trailer.launch_size;
	bundle->launch_bytes = xmalloc(size + TRAILER_CHECKED);
	if (bundle_read(bundle, bundle->launch_bytes, size + TRAILER_CHECKED,
			bundle_unsigned_size(bundle) - TRAILER_SIZE - size, err) < 0)
		return -1;
	if (checksum(bundle->launch_bytes, size + TRAILER_CHECKED) != expected)
		return fail_damaged(err, "the launch record fails its checksum");
	return launch_parse((struct cursor){ .at = bundle->launch_bytes, .left = size },
			    &bundle->launch, err);
}

uint64_t bundle_unsigned_size(const struct bundle *bundle)
{
	return bundle->size - bundle->signature_size;
}

bool bundle_is_launcher(const struct bundle *bundle)
{
	return bundle->trailer.payload_size == 0;
}

bool bundle_is_recognised(const char *path, bool is_static)
{
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	off_t size = lseek(fd, 0, SEEK_END);
	/* The text is from the notices, which every stub carries, but so does holdall itself. */
	return (size > TRAILER_SIZE &&
		file_range_contains(fd, (uint64_t)size - 8, 8, BUNDLE_MAGIC)) ||
	       (is_static &&
		file_range_contains(fd, 0, UINT64_MAX, "holdall's stub, which contains"));
}

/* The size of the frames' content; more than the limit if one does not give its own. */
static uint64_t content_size_of(struct cursor frames)
{
	uint64_t total = 0;
	while (frames.left && total <= MANIFEST_MAX_SIZE) {
		uint64_t size = ZSTD_getFrameContentSize(frames.at, frames.left);
		cursor_take(&frames, ZSTD_findFrameCompressedSize(frames.at, frames.left));
		if (frames.failed || size > MANIFEST_MAX_SIZE)
			return UINT64_MAX;
		total += size;
	}
	return total;
}

static int parse_manifest(struct bundle *bundle, struct cursor packed, struct error *err)
{
	packed = cursor_at(packed, SKIPPABLE_HEADER_SIZE);
	uint64_t size = content_size_of(packed);
	if (size > MANIFEST_MAX_SIZE)
		return fail_damaged(err, "the manifest's size is unknown or over %d MiB",
				    MANIFEST_MAX_SIZE >> 20);
	bundle->manifest_bytes = xmalloc(size);
	if (ZSTD_decompress(bundle->manifest_bytes, size, packed.at, packed.left) != size)
		return fail_damaged(err, "the manifest does not decompress");
	if (manifest_parse((struct cursor){ .at = bundle->manifest_bytes, .left = size },
			   &bundle->manifest, err) < 0)
		return -1;
	if (!bundle_is_launcher(bundle) &&
	    bundle->manifest.payload_size != bundle->trailer.payload_size)
		return fail_damaged(err, "the index does not match the payload's size");
	vector_each (frame, &bundle->manifest.frames)
		if ((frame->digest != NULL) != (bundle->trailer.format >= 2))
			return fail_damaged(err, "the index does not match the bundle's format");
	return 0;
}

/* Gives the manifest as it is stored, or null unless it matches the id. */
static uint8_t *read_packed_manifest(const struct bundle *bundle, struct error *err)
{
	const struct trailer *trailer = &bundle->trailer;
	cleanup_free uint8_t *packed = xmalloc(trailer->manifest_size);
	if (bundle_read(bundle, packed, trailer->manifest_size,
			trailer->stub_size + trailer->payload_size, err) < 0)
		return NULL;

	hasher state;
	hash_start(&state);
	hash_add(&state, packed, trailer->manifest_size);
	hash_add(&state, bundle->launch_bytes, trailer->launch_size);
	if (digest_equal(hash_finish(&state), trailer->id))
		return steal(packed);
	error_set_damaged(err, "the manifest does not match the id");
	return NULL;
}

int bundle_load_manifest(struct bundle *bundle, struct error *err)
{
	if (bundle->manifest_bytes)
		return 0;
	cleanup_free uint8_t *packed = read_packed_manifest(bundle, err);
	if (!packed)
		return -1;
	struct cursor bytes = { .at = packed, .left = bundle->trailer.manifest_size };
	if (parse_manifest(bundle, bytes, err) == 0)
		return 0;
	manifest_free(&bundle->manifest);
	free_indirect(&bundle->manifest_bytes);
	return -1;
}

int bundle_refuse_launcher(const struct bundle *bundle, struct error *err)
{
	if (bundle_is_launcher(bundle))
		return fail(err, cure("use the bundle that it came from"),
			    "this is the launcher of an extracted bundle, and contains no files");
	return 0;
}

int bundle_require_payload(struct bundle *bundle, struct error *err)
{
	if (bundle_refuse_launcher(bundle, err) < 0)
		return -1;
	return bundle_load_manifest(bundle, err);
}

int bundle_check_id(const struct bundle *bundle, struct error *err)
{
	if (bundle_refuse_launcher(bundle, err) < 0)
		return -1;
	cleanup_free uint8_t *packed = read_packed_manifest(bundle, err);
	return packed ? 0 : -1;
}

void bundle_close(struct bundle *bundle)
{
	close_indirect(&bundle->fd);
	launch_free(&bundle->launch);
	manifest_free(&bundle->manifest);
	free(bundle->launch_bytes);
	free(bundle->manifest_bytes);
	*bundle = BUNDLE_CLOSED;
}
