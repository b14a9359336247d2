#include "bundler/write/writer.h"

#include "bundler/embedded/embedded.h"
#include "bundler/write/cuts.h"
#include "bundler/write/payload.h"
#include "common/format/bundle.h"
#include "common/format/encode.h"

#include <stdlib.h>
#include <zstd.h>

enum { MANIFEST_ZSTD_LEVEL = 3, MANIFEST_PIECE = 64 << 10 };

static void encode_written(byte_buffer *records, const struct image *image,
			   const struct payload *payload, const struct payload_order *order)
{
	struct manifest manifest = image->manifest;
	manifest.stub_digest = order->stub_digest;
	manifest.encoder = payload->encoder.text;
	manifest.entries.items = payload->entries;
	vector_each (planned, &payload->frames) {
		vector_push(&manifest.frames, planned->frame);
		vector_last(&manifest.frames)->digest = &planned->digest;
	}
	/* A copy is made after its original's slot has been filled. */
	manifest.slots = (__typeof__(manifest.slots)){ 0 };
	vector_each (slot, &image->manifest.slots)
		if (payload->entries[slot->entry].type == ENTRY_FILE)
			vector_push(&manifest.slots, *slot);

	encode_manifest(records, &manifest);
	free(manifest.frames.items);
	free(manifest.slots.items);
}

static uint64_t size_without_copies(const struct image *image, const struct payload *payload)
{
	uint64_t size = 0;
	for (size_t i = 0; i < image->manifest.entries.count; i++)
		if (payload->entries[i].type == ENTRY_FILE)
			size += payload->entries[i].size;
	return size;
}

static void append_frame(byte_buffer *tail, const uint8_t *content, size_t content_size)
{
	size_t room = ZSTD_compressBound(content_size);
	byte_buffer_reserve(tail, tail->count + room);
	size_t size = ZSTD_compress(tail->items + tail->count, room, content, content_size,
				    MANIFEST_ZSTD_LEVEL);
	/* With enough room, only a lack of memory can fail it. */
	if (ZSTD_isError(size))
		must_exist(NULL);
	tail->count += size;
}

/* In pieces, so that most of it keeps its bytes in the next version. */
static void append_compressed(byte_buffer *tail, const byte_buffer *records)
{
	for (size_t at = 0, size; at < records->count; at += size) {
		size = cut_in_memory(records->items + at, records->count - at, MANIFEST_PIECE);
		append_frame(tail, records->items + at, size);
	}
}

int writer_write(const struct image *image, enum level level, struct output *output,
		 struct digest *id, uint64_t *tree_size, struct error *err)
{
	struct embedded stub = embedded_runtime(machine_family(image->launch->machine))->stub;
	const struct payload_order order = { .image = image,
					     .level = level,
					     .stub_digest = hash_bytes(stub.data, stub.size) };
	cleanup(payload_free) struct payload payload = { 0 };
	if (output_append(output, stub.data, stub.size, err) < 0 ||
	    payload_write(&order, output, &payload, err) < 0)
		return -1;

	cleanup_vector byte_buffer records = { 0 }, tail = { 0 };
	encode_written(&records, image, &payload, &order);
	byte_buffer_append(&tail, (uint8_t[SKIPPABLE_HEADER_SIZE]){ 0 }, SKIPPABLE_HEADER_SIZE);
	append_compressed(&tail, &records);
	struct trailer trailer = { .format = BUNDLE_FORMAT,
				   .stub_size = stub.size,
				   .payload_size = output->size - stub.size,
				   .manifest_size = tail.count };
	encode_launch(&tail, image->launch);
	trailer.launch_size = tail.count - trailer.manifest_size;
	if (records.count > MANIFEST_MAX_SIZE || trailer.launch_size > LAUNCH_MAX_SIZE)
		return fail(err, cure("leave some files out with --exclude"),
			    "the list of files is too long for a bundle");

	/* All that follows the payload is one skippable frame, so that zstd reads to the file's
	 * end. */
	store_number(tail.items, ZSTD_MAGIC_SKIPPABLE_START, 4);
	store_number(tail.items + 4, tail.count + TRAILER_SIZE - SKIPPABLE_HEADER_SIZE, 4);
	trailer.id = hash_bytes(tail.items, tail.count);
	trailer_append(&tail, &trailer);
	*id = trailer.id;
	*tree_size = size_without_copies(image, &payload);
	return output_append(output, tail.items, tail.count, err);
}
