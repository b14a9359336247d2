#include "common/format/verify.h"

#include "common/base/parallel.h"
#include "common/base/progress.h"
#include "common/format/payload.h"

enum { VERIFY_THREADS = 8 };

struct verification {
	const struct bundle *bundle;
	struct progress progress;
};

static int expect_digest(const struct entry *entry, struct digest found, struct error *err)
{
	if (!digest_equal(found, *entry->digest))
		return fail_damaged(err, "/%s does not match its SHA-256", entry->path);
	return 0;
}

static int check_small_file(void *unused, const struct entry *entry, const void *content,
			    struct error *err)
{
	(void)unused;
	return expect_digest(entry, hash_bytes(content, entry->size), err);
}

/* A hash runs in order, so the task of a file's first slice does the whole file. */
static int check_large_file(struct verification *verification, const struct frame *frame,
			    struct frame_reader *reader, struct error *err)
{
	const struct entry *entry = &verification->bundle->manifest.entries.items[frame->entry];
	hasher state;
	hash_start(&state);
	for (uint64_t done = 0; done < entry->size; frame++) {
		if (frame->kind != FRAME_SLICE)
			continue;
		if (frame_read(verification->bundle, frame, reader, err) < 0)
			return -1;
		hash_add(&state, reader->content.items, frame->size);
		progress_add(&verification->progress, frame->size);
		done += frame->size;
	}
	return expect_digest(entry, hash_finish(&state), err);
}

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

static int run_task(void *context, void *reader, size_t task, struct error *err)
{
	struct verification *verification = context;
	const struct bundle *bundle = verification->bundle;
	const struct trailer *trailer = &bundle->trailer;
	if (task == 0)
		return check_region(bundle, "stub", 0, trailer->stub_size,
				    bundle->manifest.stub_digest, err);
	if (task == 1)
		return check_region(bundle, "payload", trailer->stub_size, trailer->payload_size,
				    bundle->manifest.payload_digest, err);

	const struct frame *frame = &bundle->manifest.frames.items[task - 2];
	if (frame->kind == FRAME_SLICE)
		return frame->file_offset ? 0 : check_large_file(verification, frame, reader, err);
	if (frame_read(bundle, frame, reader, err) < 0)
		return -1;
	progress_add(&verification->progress, frame->size);
	if (frame->kind == FRAME_GROUP)
		return frame_visit_files(bundle, frame, reader, check_small_file, NULL, err);
	return 0;
}

int bundle_verify(struct bundle *bundle, struct error *err)
{
	if (bundle_require_payload(bundle, err) < 0)
		return -1;
	struct verification verification = { .bundle = bundle };
	progress_start(&verification.progress, "verifying", bundle->manifest.tree_size);
	const struct parallel_job job = {
		.task_count = 2 + bundle->manifest.frames.count,
		.thread_limit = VERIFY_THREADS,
		.context = &verification,
		.scratch_size = sizeof(struct frame_reader),
		.release = frame_reader_free,
		.run = run_task,
	};
	int result = parallel_run(&job, err);
	progress_end(&verification.progress);
	return result;
}
