#include "bundler/compare/make_patch.h"

#include "bundler/compare/pieces.h"
#include "common/base/progress.h"
#include "common/format/patch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zstd.h>

enum {
	/* It stays in the processor's cache between the read, the checksum and the write. */
	COPY_SIZE = 1 << 20,
	/* How far the old range reaches past the expected place, at each end. */
	MARGIN = (PATCH_MAX_INPUT_SIZE - PATCH_MAX_STEP_SIZE) / 2,
	WINDOW_LOG = 24,
};

/* Neighbouring pieces of the new file that are all copied in a row, or all new. */
struct run {
	uint64_t new_offset, size;
	uint64_t old_offset; /* where they are, or where their earlier form is expected */
	bool is_copied;
};
typedef VECTOR(struct run) run_list;

struct making {
	const struct bundle *old, *new;
	struct output *output;
	struct patch patch;
	ZSTD_CCtx *encoder;
	byte_buffer old_bytes, new_bytes, data;
	struct progress progress;
};

static void making_free(struct making *making)
{
	patch_close(&making->patch);
	ZSTD_freeCCtx(making->encoder);
	free(making->old_bytes.items);
	free(making->new_bytes.items);
	free(making->data.items);
}

static int compare_digests(const void *a, const void *b)
{
	const struct piece *first = a, *second = b;
	return memcmp(&first->digest, &second->digest, sizeof first->digest);
}

static void list_runs(const piece_list *new_pieces, piece_list *old_pieces, uint32_t signature_size,
		      run_list *runs)
{
	qsort(old_pieces->items, old_pieces->count, sizeof(struct piece), compare_digests);
	struct run run = { 0 };
	vector_each (piece, new_pieces) {
		const struct piece *same = bsearch(piece, old_pieces->items, old_pieces->count,
						   sizeof *piece, compare_digests);
		uint64_t old_end = run.old_offset + run.size;
		bool continues = same ? run.is_copied && same->offset == old_end : !run.is_copied;
		if (!continues) {
			vector_push(runs, run);
			run = (struct run){ .new_offset = piece->offset,
					    .old_offset = same ? same->offset : old_end,
					    .is_copied = same != NULL };
		}
		run.size += piece->size;
	}
	vector_push(runs, run);
	vector_push(runs, (struct run){ .new_offset = run.new_offset + run.size,
					.size = signature_size });
}

static int write_data(struct making *making, struct patch_step *step, struct error *err)
{
	uint8_t *old = byte_buffer_reserve(&making->old_bytes, step->old_size);
	if (bundle_read(making->old, old, step->old_size, step->old_offset, err) < 0)
		return -1;
	size_t room = ZSTD_compressBound(step->size);
	uint8_t *data = byte_buffer_reserve(&making->data, room);
	ZSTD_CCtx_refPrefix(making->encoder, old, step->old_size);
	size_t size =
		ZSTD_compress2(making->encoder, data, room, making->new_bytes.items, step->size);
	/* With enough room, only a lack of memory can fail it. */
	if (ZSTD_isError(size))
		must_exist(NULL);
	step->data_size = (uint32_t)size;
	return output_append(making->output, data, size, err);
}

/* For the part of a run from `done` on. */
static struct patch_step plan_step(const struct making *making, const struct run *run,
				   uint64_t done)
{
	uint32_t size =
		(uint32_t)MIN(run->size - done, run->is_copied ? COPY_SIZE : PATCH_MAX_STEP_SIZE);
	uint64_t expected = run->old_offset + done;
	if (run->is_copied)
		return (struct patch_step){ .old_offset = expected,
					    .old_size = size,
					    .size = size };
	uint64_t end = MIN(expected + size + MARGIN, bundle_unsigned_size(making->old));
	uint64_t start = end - MIN(end, (uint64_t)size + 2 * MARGIN);
	return (struct patch_step){ .old_offset = start,
				    .old_size = (uint32_t)(end - start),
				    .size = size };
}

static int add_steps(struct making *making, const struct run *run, struct error *err)
{
	for (uint64_t done = 0; done < run->size;) {
		struct patch_step step = plan_step(making, run, done);
		uint8_t *bytes = byte_buffer_reserve(&making->new_bytes, step.size);
		if (bundle_read(making->new, bytes, step.size, run->new_offset + done, err) < 0 ||
		    (!run->is_copied && write_data(making, &step, err) < 0))
			return -1;
		step.checksum = checksum(bytes, step.size);
		vector_push(&making->patch.steps, step);
		progress_add(&making->progress, step.size);
		done += step.size;
	}
	return 0;
}

int patch_make(const struct bundle *old, const struct bundle *new, struct output *output,
	       struct error *err)
{
	cleanup_vector piece_list old_pieces = { 0 }, new_pieces = { 0 };
	if (pieces_list(old, &old_pieces, err) < 0 || pieces_list(new, &new_pieces, err) < 0)
		return -1;
	cleanup_vector run_list runs = { 0 };
	list_runs(&new_pieces, &old_pieces, new->signature_size, &runs);

	cleanup(making_free) struct making making = {
		.old = old,
		.new = new,
		.output = output,
		.patch = { .fd = -1, .old_id = old->trailer.id, .new_id = new->trailer.id },
		.encoder = must_exist(ZSTD_createCCtx()),
	};
	/* The usual search forgets all but the last few hundred kilobytes of the old range. */
	ZSTD_CCtx_setParameter(making.encoder, ZSTD_c_enableLongDistanceMatching, 1);
	ZSTD_CCtx_setParameter(making.encoder, ZSTD_c_windowLog, WINDOW_LOG);
	progress_start(&making.progress, "comparing", new->size);
	int result = output_append(output, PATCH_MAGIC, PATCH_MAGIC_SIZE, err);
	for (size_t i = 0; result == 0 && i < runs.count; i++)
		result = add_steps(&making, &runs.items[i], err);
	progress_end(&making.progress);
	if (result < 0)
		return -1;
	if (making.patch.steps.count > PATCH_MAX_STEPS)
		return fail(err, cure("distribute the whole new bundle instead"),
			    "the bundles differ in too many places for a patch");
	cleanup_vector byte_buffer end = { 0 };
	patch_encode_end(&end, &making.patch);
	return output_append(output, end.items, end.count, err);
}
