#include "bundler/write/previous.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

struct keyed_frame {
	uint64_t key;
	const struct frame *frame;
};

static uint64_t key_of(size_t size, uint32_t content_checksum)
{
	return (uint64_t)size << 32 | content_checksum;
}

static int compare_keys(const void *a, const void *b)
{
	const struct keyed_frame *first = a, *second = b;
	return (first->key > second->key) - (first->key < second->key);
}

void previous_open(struct previous *previous, const char *path, const char *encoder,
		   struct digest stub_digest)
{
	*previous = (struct previous){ .bundle = BUNDLE_CLOSED };
	const struct manifest *manifest = &previous->bundle.manifest;
	struct error ignored;
	if (bundle_open(path, &previous->bundle, &ignored) < 0 ||
	    previous->bundle.trailer.format != BUNDLE_FORMAT ||
	    bundle_require_payload(&previous->bundle, &ignored) < 0 ||
	    !text_equal(manifest->encoder ?: "", encoder) ||
	    !digest_equal(manifest->stub_digest, stub_digest))
		return;
	vector_each (frame, &manifest->frames) {
		uint32_t sum;
		if (frame_read_checksum(&previous->bundle, frame, &sum))
			vector_push(&previous->frames,
				    (struct keyed_frame){ key_of(frame->size, sum), frame });
	}
	if (previous->frames.count)
		qsort(previous->frames.items, previous->frames.count, sizeof(struct keyed_frame),
		      compare_keys);
}

const struct frame *previous_find(const struct previous *previous, const byte_buffer *content,
				  struct frame_reader *reader)
{
	if (previous->frames.count == 0)
		return NULL;
	const struct keyed_frame wanted = {
		.key = key_of(content->count, (uint32_t)checksum(content->items, content->count))
	};
	const struct keyed_frame *found =
		bsearch(&wanted, previous->frames.items, previous->frames.count, sizeof wanted,
			compare_keys);
	struct error ignored;
	if (!found || frame_read(&previous->bundle, found->frame, reader, &ignored) < 0 ||
	    memcmp(reader->content.items, content->items, content->count) != 0 ||
	    frame_check_digest(&previous->bundle, found->frame, reader, &ignored) < 0)
		return NULL;
	return found->frame;
}

void previous_close(struct previous *previous)
{
	bundle_close(&previous->bundle);
	free(previous->frames.items);
}
