#include "bundler/write/writer.h"

#include "bundler/embedded/embedded.h"
#include "bundler/write/encode.h"
#include "common/base/text.h"
#include "common/format/bundle.h"
#include "common/system/machines.h"

#include <zstd.h>

enum { MANIFEST_ZSTD_LEVEL = 3 };

static void append_manifest(byte_buffer *tail, const byte_buffer *records)
{
	size_t room = ZSTD_compressBound(records->count);
	tail->items = vector_grow(tail->items, &tail->capacity, tail->count + room, 1);
	size_t size = ZSTD_compress(tail->items + tail->count, room, records->items, records->count,
				    MANIFEST_ZSTD_LEVEL);
	must_exist(ZSTD_isError(size) ? NULL : tail->items);
	tail->count += size;
}

/* All that follows the payload is one skippable frame, so that zstd reads to the file's end. */
static int write_tail(const struct plan *plan, const struct payload *payload, struct output *output,
		      struct error *err)
{
	struct embedded stub = embedded_runtime(machine_family(plan->launch.machine))->stub;
	cleanup_vector byte_buffer records = { 0 }, tail = { 0 };
	encode_manifest(&records, payload, hash_bytes(stub.data, stub.size));
	byte_buffer_append(&tail, (uint8_t[SKIPPABLE_HEADER_SIZE]){ 0 }, SKIPPABLE_HEADER_SIZE);
	append_manifest(&tail, &records);

	struct trailer trailer = { stub.size, output->size - stub.size,
				   .manifest_size = tail.count };
	encode_launch(&tail, &plan->launch);
	trailer.launch_size = tail.count - trailer.manifest_size;
	if (records.count > MANIFEST_MAX_SIZE || trailer.launch_size > LAUNCH_MAX_SIZE)
		return fail(err, cure("leave some out with --exclude"),
			    "the list of files is too long for a bundle");
	store_number(tail.items, ZSTD_MAGIC_SKIPPABLE_START, 4);
	store_number(tail.items + 4, tail.count + TRAILER_SIZE - SKIPPABLE_HEADER_SIZE, 4);
	trailer.id = hash_bytes(tail.items, tail.count);
	trailer_append(&tail, &trailer);
	return output_append(output, tail.items, tail.count, err);
}

int writer_write(const struct plan *plan, struct output *output, struct error *err)
{
	cleanup(payload_free) struct payload payload = { .source = &plan->source };
	contents_list(&plan->contents, &payload.nodes);
	if (payload.nodes.count > MANIFEST_MAX_ENTRIES)
		return fail(err, cure("leave some out with --exclude"),
			    "%zu files are more than the %d that a bundle holds",
			    payload.nodes.count, MANIFEST_MAX_ENTRIES);
	uint64_t total = 0;
	vector_each (node, &payload.nodes)
		total += (*node)->size;
	if (total > TREE_MAX_SIZE)
		return fail(err, cure("leave some out with --exclude"),
			    "%s are more than the %llu GiB that a bundle holds",
			    text_size(total).text, TREE_MAX_SIZE >> 30);
	struct embedded stub = embedded_runtime(machine_family(plan->launch.machine))->stub;
	if (output_append(output, stub.data, stub.size, err) < 0 ||
	    payload_write(&payload, plan->request->level, output, err) < 0)
		return -1;
	return write_tail(plan, &payload, output, err);
}
