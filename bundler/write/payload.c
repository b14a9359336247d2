#include "bundler/write/payload.h"

#include "bundler/write/copies.h"
#include "bundler/write/tar.h"
#include "common/base/parallel.h"
#include "common/base/progress.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* How much compressed data may wait for an earlier frame. */
enum { MAX_WAITING = 48 << 20 };

static const struct compression {
	int zstd_level;
	size_t frame_size;
	size_t thread_limit;
} compressions[] = {
	[LEVEL_FAST] = { .zstd_level = 1, .frame_size = 4 << 20, .thread_limit = 32 },
	[LEVEL_DEFAULT] = { .zstd_level = 3, .frame_size = 4 << 20, .thread_limit = 32 },
	[LEVEL_SMALL] = { .zstd_level = 19, .frame_size = 8 << 20, .thread_limit = 16 },
};

struct packing {
	const struct image *image;
	struct payload *payload;
	const struct compression *compression;
	struct output *output;
	struct progress progress;

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	bool failed;
	bool *hashed; /* for each frame */
	hasher **file_hashers; /* for each entry, while its slices are under way */
	uint8_t **packed; /* for each frame that is done and not yet written */
	size_t waiting_bytes;
	size_t next_to_write;
	bool someone_writes;
	hasher payload_hasher;
};

struct worker {
	ZSTD_CCtx *encoder;
	byte_buffer content;
};

static void worker_free(void *scratch)
{
	struct worker *worker = scratch;
	ZSTD_freeCCtx(worker->encoder);
	free(worker->content.items);
}

static uint8_t *append_content(const struct packing *packing, byte_buffer *stream, uint32_t index,
			       size_t size, uint64_t offset, struct error *err)
{
	stream->items = vector_grow(stream->items, &stream->capacity, stream->count + size, 1);
	uint8_t *to = stream->items + stream->count;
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

/* A file's slices are read by any thread, and hashed in turn. */
static void hash_slice(struct packing *packing, size_t task, const uint8_t *content)
{
	const struct frame *frame = &packing->payload->frames.items[task].frame;
	hasher **state = &packing->file_hashers[frame->entry];
	pthread_mutex_lock(&packing->lock);
	while (frame->file_offset && !packing->hashed[task - 1] && !packing->failed)
		pthread_cond_wait(&packing->changed, &packing->lock);
	bool failed = packing->failed;
	pthread_mutex_unlock(&packing->lock);
	if (failed)
		return;

	if (frame->file_offset == 0) {
		*state = xmalloc(sizeof **state);
		hash_start(*state);
	}
	hash_add(*state, content, frame->size);
	if (frame->file_offset + frame->size == packing->payload->entries[frame->entry].size)
		packing->payload->digests[frame->entry] = hash_finish(*state);

	pthread_mutex_lock(&packing->lock);
	packing->hashed[task] = true;
	pthread_cond_broadcast(&packing->changed);
	pthread_mutex_unlock(&packing->lock);
}

static uint8_t *compress(const struct packing *packing, struct worker *worker, struct frame *frame)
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
	frame->size = (uint32_t)worker->content.count;
	frame->packed_size = (uint32_t)size;
	return packed;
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
		const struct frame *frame = &frames->items[packing->next_to_write].frame;
		size_t size = frame->packed_size;
		packing->someone_writes = true;
		pthread_mutex_unlock(&packing->lock);
		hash_add(&packing->payload_hasher, due, size);
		result = output_append(packing->output, due, size, err);
		progress_add(&packing->progress, frame->size);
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
	struct frame *frame = &planned->frame;
	worker->content.count = 0;
	if (frame->kind == FRAME_SLICE) {

		if (!append_content(packing, &worker->content, frame->entry, frame->size,
				    frame->file_offset, err))
			return -1;
		hash_slice(packing, task, worker->content.items);
	} else if (fill_with_members(packing, planned, &worker->content, err) < 0) {
		return -1;
	}
	uint8_t *packed = compress(packing, worker, frame);
	return hand_in(packing, task, packed, err);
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

static int write_frames(const struct image *image, const struct compression *compression,
			struct output *output, struct payload *payload, struct error *err)
{
	size_t frame_count = payload->frames.count, entry_count = image->manifest.entries.count;
	cleanup_free bool *hashed = xcalloc(frame_count, sizeof *hashed);
	cleanup_free hasher **file_hashers = xcalloc(entry_count, sizeof(hasher *));
	cleanup_free uint8_t **packed = xcalloc(frame_count + 1, sizeof *packed);
	struct packing packing = {
		.image = image,
		.payload = payload,
		.compression = compression,
		.output = output,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.hashed = hashed,
		.file_hashers = file_hashers,
		.packed = packed,
	};
	hash_start(&packing.payload_hasher);
	uint64_t total = 0;
	for (size_t i = 0; i < entry_count; i++)
		if (payload->entries[i].type == ENTRY_FILE)
			total += payload->entries[i].size;

	const struct parallel_job job = {
		.task_count = frame_count,
		.thread_limit = compression->thread_limit,
		.context = &packing,
		.scratch_size = sizeof(struct worker),
		.release = worker_free,
		.run = run_task,
	};
	progress_start(&packing.progress, "packing", total);
	int result = parallel_run(&job, err);
	progress_end(&packing.progress);

	payload->digest = hash_finish(&packing.payload_hasher);
	for (size_t i = 0; i < frame_count; i++)
		free(packed[i]);
	for (size_t i = 0; i < entry_count; i++)
		free(file_hashers[i]);
	return result;
}

int payload_write(const struct image *image, enum level level, struct output *output,
		  struct payload *payload, struct error *err)
{
	size_t count = image->manifest.entries.count;
	*payload = (struct payload){ .entries = xcalloc(count, sizeof(struct entry)),
				     .digests = xcalloc(count, sizeof(struct digest)) };
	for (size_t i = 0; i < count; i++) {
		payload->entries[i] = image->manifest.entries.items[i];
		payload->entries[i].digest = &payload->digests[i];
	}
	if (copies_mark(image, payload->entries, err) < 0)
		return -1;
	frames_plan(payload->entries, count, compressions[level].frame_size, &payload->frames);
	return write_frames(image, &compressions[level], output, payload, err);
}

void payload_free(struct payload *payload)
{
	free(payload->entries);
	free(payload->digests);
	free(payload->frames.items);
}
