#include "bundler/write/payload.h"

#include "bundler/write/copies.h"
#include "bundler/write/previous.h"
#include "bundler/write/tar.h"
#include "common/base/log.h"
#include "common/base/parallel.h"
#include "common/base/progress.h"

#include <archive.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <zstd.h>

enum {
	/* How much compressed data may wait for an earlier frame. */
	MAX_WAITING = 8 << 20,
	/* Each takes some 6 MB, and more at the small level. */
	MOST_THREADS = 16,
	/* It stays in the processor's cache between the read and the hash. */
	HASH_BLOCK_SIZE = 256 << 10,
};

static const struct compression {
	int zstd_level;
	struct frame_sizes sizes;
} compressions[] = {
	[LEVEL_FAST] = { .zstd_level = 1, .sizes = { 256 << 10, 1 << 20 } },
	[LEVEL_DEFAULT] = { .zstd_level = 3, .sizes = { 256 << 10, 1 << 20 } },
	[LEVEL_SMALL] = { .zstd_level = 19, .sizes = { 1 << 20, 4 << 20 } },
};

struct packing {
	const struct image *image;
	struct payload *payload;
	const struct compression *compression;
	const struct previous *previous;
	struct output *output;
	struct progress progress;
	atomic_size_t taken_count; /* of the previous bundle's frames */

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	bool failed;
	uint8_t **packed; /* for each frame that is done and not yet written */
	size_t waiting_bytes;
	size_t next_to_write;
	bool someone_writes;
};

struct worker {
	ZSTD_CCtx *encoder;
	byte_buffer content;
	struct frame_reader reader; /* of the previous bundle */
};

static void worker_free(void *scratch)
{
	struct worker *worker = scratch;
	ZSTD_freeCCtx(worker->encoder);
	free(worker->content.items);
	frame_reader_free(&worker->reader);
}

static uint8_t *append_content(const struct packing *packing, byte_buffer *stream, uint32_t index,
			       size_t size, uint64_t offset, struct error *err)
{
	uint8_t *to = byte_buffer_reserve(stream, stream->count + size) + stream->count;
	stream->count += size;
	return image_read(packing->image, index, to, size, offset, err) < 0 ? NULL : to;
}

static int fill_with_members(const struct packing *packing, const struct planned_frame *planned,
			     byte_buffer *stream, struct error *err)
{
	const struct entry *entries = packing->payload->entries;
	const struct frame *frame = &planned->frame;
	tar_append_padding(stream, planned->size_to_pad);
	for (uint32_t i = frame->entry, left = frame->count; left > 0; i++) {
		if (!frame_holds(frame, entries, i))
			continue;
		left--;
		if (tar_append_header(stream, entries, i, err) < 0)
			return -1;
		if (frame->kind != FRAME_GROUP || entries[i].type != ENTRY_FILE)
			continue;
		const uint8_t *content =
			append_content(packing, stream, i, entries[i].size, 0, err);
		if (!content)
			return -1;
		packing->payload->digests[i] = hash_bytes(content, entries[i].size);
		tar_append_padding(stream, entries[i].size);
	}
	if (planned->is_end)
		tar_append_end(stream);
	return 0;
}

static int fill(const struct packing *packing, const struct planned_frame *planned,
		byte_buffer *content, struct error *err)
{
	const struct frame *frame = &planned->frame;
	/* Growing in steps would leave holes in the heap. */
	byte_buffer_reserve(content, 3 * packing->compression->sizes.slice);
	content->count = 0;
	if (frame->kind != FRAME_SLICE)
		return fill_with_members(packing, planned, content, err);
	if (!append_content(packing, content, frame->entry, frame->size, frame->file_offset, err))
		return -1;
	return 0;
}

static int hash_large_file(const struct packing *packing, uint32_t entry, struct error *err)
{
	uint64_t total = packing->payload->entries[entry].size;
	uint8_t block[HASH_BLOCK_SIZE];
	hasher state;
	hash_start(&state);
	for (uint64_t at = 0; at < total; at += sizeof block) {
		size_t size = MIN(sizeof block, total - at);
		if (image_read(packing->image, entry, block, size, at, err) < 0)
			return -1;
		hash_add(&state, block, size);
	}
	packing->payload->digests[entry] = hash_finish(&state);
	return 0;
}

/* These two give the worker's content in its packed form, and fill in the frame's size and digest.
 */

static uint8_t *take_from_previous(struct packing *packing, struct worker *worker,
				   struct planned_frame *planned)
{
	const struct frame *same =
		previous_find(packing->previous, &worker->content, &worker->reader);
	if (!same)
		return NULL;
	packing->taken_count++;
	planned->frame.packed_size = same->packed_size;
	planned->digest = *same->digest;
	worker->reader.packed.capacity = 0;
	return must_exist(realloc(steal(worker->reader.packed.items), same->packed_size));
}

static uint8_t *compress(const struct packing *packing, struct worker *worker,
			 struct planned_frame *planned)
{
	if (!worker->encoder) {
		worker->encoder = must_exist(ZSTD_createCCtx());
		ZSTD_CCtx_setParameter(worker->encoder, ZSTD_c_compressionLevel,
				       packing->compression->zstd_level);
		ZSTD_CCtx_setParameter(worker->encoder, ZSTD_c_checksumFlag, 1);
	}
	size_t room = ZSTD_compressBound(worker->content.count);
	uint8_t *packed = xmalloc(room);
	size_t size = ZSTD_compress2(worker->encoder, packed, room, worker->content.items,
				     worker->content.count);
	/* With enough room, only a lack of memory can fail it. */
	if (ZSTD_isError(size))
		must_exist(NULL);
	planned->frame.packed_size = (uint32_t)size;
	planned->digest = hash_bytes(packed, size);
	return must_exist(realloc(packed, size));
}

/* Whoever finishes the frame that is due writes it and all that are ready after it. */
static int hand_in(struct packing *packing, size_t task, uint8_t *packed, struct error *err)
{
	const frame_list *frames = &packing->payload->frames;
	int result = 0;
	pthread_mutex_lock(&packing->lock);
	packing->packed[task] = packed;
	packing->waiting_bytes += frames->items[task].frame.packed_size;
	while (result == 0 && !packing->someone_writes && packing->packed[packing->next_to_write]) {
		cleanup_free uint8_t *due = steal(packing->packed[packing->next_to_write]);
		size_t size = frames->items[packing->next_to_write].frame.packed_size;
		packing->someone_writes = true;
		pthread_mutex_unlock(&packing->lock);
		result = output_append(packing->output, due, size, err);
		/* The bar must also appear when only the disk is slow. */
		progress_add(&packing->progress, 0);
		pthread_mutex_lock(&packing->lock);
		packing->someone_writes = false;
		packing->next_to_write++;
		packing->waiting_bytes -= size;
		pthread_cond_broadcast(&packing->changed);
	}
	while (result == 0 && packing->waiting_bytes > MAX_WAITING && !packing->failed)
		pthread_cond_wait(&packing->changed, &packing->lock);
	pthread_mutex_unlock(&packing->lock);
	return result;
}

static int make_frame(struct packing *packing, struct worker *worker, size_t task,
		      struct error *err)
{
	struct planned_frame *planned = &packing->payload->frames.items[task];
	if (fill(packing, planned, &worker->content, err) < 0)
		return -1;
	planned->frame.size = (uint32_t)worker->content.count;
	uint8_t *packed =
		take_from_previous(packing, worker, planned) ?: compress(packing, worker, planned);
	progress_add(&packing->progress, planned->frame.size);
	if (hand_in(packing, task, packed, err) < 0)
		return -1;
	/* This thread hashes a large file while the others compress it. */
	if (frame_heads_large_file(planned, packing->payload->entries))
		return hash_large_file(packing, planned->frame.entry, err);
	return 0;
}

static int run_task(void *context, void *worker, size_t task, struct error *err)
{
	struct packing *packing = context;
	if (make_frame(packing, worker, task, err) == 0)
		return 0;
	pthread_mutex_lock(&packing->lock);
	packing->failed = true;
	pthread_cond_broadcast(&packing->changed);
	pthread_mutex_unlock(&packing->lock);
	return -1;
}

static int write_frames(const struct payload_order *order, const struct previous *previous,
			struct output *output, struct payload *payload, struct error *err)
{
	const struct compression *compression = &compressions[order->level];
	size_t frame_count = payload->frames.count;
	size_t entry_count = order->image->manifest.entries.count;
	cleanup_free uint8_t **packed = xcalloc(frame_count + 1, sizeof *packed);
	struct packing packing = {
		.image = order->image,
		.payload = payload,
		.compression = compression,
		.previous = previous,
		.output = output,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.packed = packed,
	};
	uint64_t total = 0;
	for (size_t i = 0; i < entry_count; i++)
		if (payload->entries[i].type == ENTRY_FILE)
			total += payload->entries[i].size;

	const struct parallel_job job = {
		.task_count = frame_count,
		.thread_limit = MOST_THREADS,
		.context = &packing,
		.scratch_size = sizeof(struct worker),
		.release = worker_free,
		.run = run_task,
	};
	progress_start(&packing.progress, "packing", total);
	int result = parallel_run(&job, err);
	progress_end(&packing.progress);

	for (size_t i = 0; i < frame_count; i++)
		free(packed[i]);
	debug("reused %zu of %zu frames from the previous bundle", (size_t)packing.taken_count,
	      frame_count);
	return result;
}

int payload_write(const struct payload_order *order, struct output *output, struct payload *payload,
		  struct error *err)
{
	const struct image *image = order->image;
	const struct compression *compression = &compressions[order->level];
	size_t count = image->manifest.entries.count;
	*payload = (struct payload){ .entries = xcalloc(count, sizeof(struct entry)),
				     .digests = xcalloc(count, sizeof(struct digest)) };
	for (size_t i = 0; i < count; i++) {
		payload->entries[i] = image->manifest.entries.items[i];
		payload->entries[i].digest = &payload->digests[i];
	}
	snprintf(payload->encoder.text, sizeof payload->encoder.text, "%s, zstd %s, level %d",
		 archive_version_string(), ZSTD_versionString(), compression->zstd_level);
	if (copies_mark(image, payload->entries, err) < 0 ||
	    frames_plan(image, payload->entries, compression->sizes, &payload->frames, err) < 0)
		return -1;

	cleanup(previous_close) struct previous previous;
	previous_open(&previous, output->path, payload->encoder.text, order->stub_digest);
	return write_frames(order, &previous, output, payload, err);
}

void payload_free(struct payload *payload)
{
	free(payload->entries);
	free(payload->digests);
	free(payload->frames.items);
}
