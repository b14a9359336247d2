#include "common/format/verify.h"

#include "common/format/frame_job.h"
#include "common/format/signature_block.h"

#include <pthread.h>
#include <stdlib.h>

/* The hash of a large file, whose slices any thread may read. */
struct file_hash {
	hasher state;
	uint64_t done;
};

struct verification {
	const struct bundle *bundle;
	struct file_hash **hashes; /* for each entry that is large */
	pthread_mutex_t lock; /* guards each `done`, and `failed` */
	pthread_cond_t changed;
	bool failed;
};

static int check_region(const struct bundle *bundle, const char *name, uint64_t offset,
			uint64_t size, struct digest expected, struct error *err)
{
	struct digest found;
	if (hash_file_range(bundle->fd, offset, size, &found) < 0)
		return fail_errno(err, cure("check the disk that holds it"), "cannot read it");
	if (!digest_equal(found, expected))
		return fail_damaged(err, "the %s does not match its SHA-256", name);
	return 0;
}

/* All but the frames that have digests of their own. */
static int check_regions(struct bundle *bundle, struct error *err)
{
	const struct trailer *trailer = &bundle->trailer;
	if (bundle_require_payload(bundle, err) < 0 ||
	    check_region(bundle, "stub", 0, trailer->stub_size, bundle->manifest.stub_digest, err) <
		    0)
		return -1;
	struct signature_block block;
	if (bundle->signature_size && signature_block_read(bundle, &block, err) < 0)
		return -1;
	if (trailer->format > 1)
		return 0;
	return check_region(bundle, "payload", trailer->stub_size, trailer->payload_size,
			    bundle->manifest.payload_digest, err);
}

static int check_packed_frame(void *bundle, const struct frame *frame, struct frame_reader *reader,
			      struct error *err)
{
	if (frame_load(bundle, frame, reader, err) < 0)
		return -1;
	return frame_check_digest(bundle, frame, reader, err);
}

int bundle_verify_bytes(struct bundle *bundle, struct error *err)
{
	if (check_regions(bundle, err) < 0)
		return -1;
	if (bundle->trailer.format == 1)
		return 0;
	const struct frame_job job = { .label = "verifying",
				       .context = bundle,
				       .run = check_packed_frame };
	return frame_job_run(bundle, &job, err);
}

static int check_file_digest(const struct entry *entry, struct digest found, struct error *err)
{
	if (!digest_equal(found, *entry->digest))
		return fail_damaged(err, "/%s does not match its SHA-256", entry->path);
	return 0;
}

static int check_small_file(void *unused, const struct entry *entry, const void *content,
			    struct error *err)
{
	return check_file_digest(entry, hash_bytes(content, entry->size), err);
}

/* A hash runs in order, so this waits for the slice before. */
static int check_slice(struct verification *verification, const struct frame *frame,
		       const void *content, struct error *err)
{
	const struct entry *entry = &verification->bundle->manifest.entries.items[frame->entry];
	struct file_hash *hash = verification->hashes[frame->entry];
	pthread_mutex_lock(&verification->lock);
	while (hash->done != frame->file_offset && !verification->failed)
		pthread_cond_wait(&verification->changed, &verification->lock);
	bool failed = verification->failed;
	pthread_mutex_unlock(&verification->lock);
	if (failed)
		return 0;

	hash_add(&hash->state, content, frame->size);
	pthread_mutex_lock(&verification->lock);
	hash->done += frame->size;
	pthread_cond_broadcast(&verification->changed);
	pthread_mutex_unlock(&verification->lock);
	if (frame->file_offset + frame->size < entry->size)
		return 0;
	return check_file_digest(entry, hash_finish(&hash->state), err);
}

static int check_frame(struct verification *verification, const struct frame *frame,
		       struct frame_reader *reader, struct error *err)
{
	const struct bundle *bundle = verification->bundle;
	if (frame_read(bundle, frame, reader, err) < 0 ||
	    (frame->digest && frame_check_digest(bundle, frame, reader, err) < 0))
		return -1;
	if (frame->kind == FRAME_SLICE)
		return check_slice(verification, frame, reader->content.items, err);
	if (frame->kind == FRAME_GROUP)
		return frame_visit_files(bundle, frame, reader, check_small_file, NULL, err);
	return 0;
}

static int check_frame_or_release_others(void *context, const struct frame *frame,
					 struct frame_reader *reader, struct error *err)
{
	struct verification *verification = context;
	if (check_frame(verification, frame, reader, err) == 0)
		return 0;
	pthread_mutex_lock(&verification->lock);
	verification->failed = true;
	pthread_cond_broadcast(&verification->changed);
	pthread_mutex_unlock(&verification->lock);
	return -1;
}

int bundle_verify(struct bundle *bundle, struct error *err)
{
	if (check_regions(bundle, err) < 0)
		return -1;
	const struct manifest *manifest = &bundle->manifest;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_free struct file_hash **hashes =
		xcalloc(manifest->entries.count, sizeof(struct file_hash *));
	for (size_t i = 0; i < manifest->entries.count; i++) {
		if (!(manifest->entries.items[i].flags & ENTRY_LARGE))
			continue;
		hashes[i] = pool_new(&pool, struct file_hash);
		hash_start(&hashes[i]->state);
	}
	struct verification verification = { .bundle = bundle,
					     .hashes = hashes,
					     .lock = PTHREAD_MUTEX_INITIALIZER,
					     .changed = PTHREAD_COND_INITIALIZER };
	const struct frame_job job = { .label = "verifying",
				       .context = &verification,
				       .run = check_frame_or_release_others };
	return frame_job_run(bundle, &job, err);
}
