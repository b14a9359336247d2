#include "runtime/patch/apply.h"

#include "common/base/files.h"
#include "common/base/output.h"
#include "common/base/parallel.h"
#include "common/base/progress.h"
#include "common/format/patch.h"
#include "common/format/verify.h"
#include "runtime/signature/signature.h"
#include "runtime/tree/unpack.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <zstd.h>

/* Writers of one file take turns, so more would only wait. */
enum { MOST_THREADS = 4, SHOWN_ID_BYTES = 6 };

struct patching {
	const struct bundle *old;
	const struct patch *patch;
	struct output *output;
	struct progress progress;
	atomic_bool has_wrong_step; /* for which either input may be to blame */
};

struct worker {
	ZSTD_DCtx *decoder;
	byte_buffer old, data, result;
};

static void worker_free(void *scratch)
{
	struct worker *worker = scratch;
	ZSTD_freeDCtx(worker->decoder);
	free(worker->old.items);
	free(worker->data.items);
	free(worker->result.items);
}

/* What the step gives; null if its inputs cannot be read or do not decompress. */
static const uint8_t *result_of(const struct patching *patching, const struct patch_step *step,
				struct worker *worker)
{
	uint8_t *old = byte_buffer_reserve(&worker->old, step->old_size);
	if (step->old_offset + step->old_size > bundle_unsigned_size(patching->old) ||
	    read_exactly(patching->old->fd, old, step->old_size, step->old_offset) < 0)
		return NULL;
	if (step->data_size == 0)
		return old;

	uint8_t *data = byte_buffer_reserve(&worker->data, step->data_size);
	uint8_t *result = byte_buffer_reserve(&worker->result, step->size);
	if (read_exactly(patching->patch->fd, data, step->data_size, step->data_offset) < 0)
		return NULL;
	if (!worker->decoder)
		worker->decoder = must_exist(ZSTD_createDCtx());
	ZSTD_DCtx_refPrefix(worker->decoder, old, step->old_size);
	size_t size =
		ZSTD_decompressDCtx(worker->decoder, result, step->size, data, step->data_size);
	return size == step->size ? result : NULL;
}

static int take_step(void *context, void *worker, size_t task, struct error *err)
{
	struct patching *patching = context;
	const struct patch_step *step = &patching->patch->steps.items[task];
	progress_add(&patching->progress, step->size);
	const uint8_t *result = result_of(patching, step, worker);
	if (result && checksum(result, step->size) == step->checksum)
		return output_write_at(patching->output, result, step->size, step->new_offset, err);
	patching->has_wrong_step = true;
	return patch_fail_damaged(err, "a step fails its checksum");
}

static int take_steps(struct bundle *old, const struct patch *patch, const char *patch_path,
		      struct output *output, struct error *err)
{
	struct patching patching = { .old = old, .patch = patch, .output = output };
	const struct parallel_job job = { .task_count = patch->steps.count,
					  .thread_limit = MOST_THREADS,
					  .context = &patching,
					  .scratch_size = sizeof(struct worker),
					  .release = worker_free,
					  .run = take_step };
	progress_start(&patching.progress, "patching", patch->new_size);
	int result = parallel_run(&job, err);
	progress_end(&patching.progress);
	if (!patching.has_wrong_step)
		return result;
	if (bundle_verify_bytes(old, err) < 0)
		return -1;
	patch_fail_damaged(err, "a step fails its checksum");
	return fail_in(err, "%s", patch_path);
}

static int check_base(const struct bundle *old, const struct patch *patch, struct error *err)
{
	if (digest_equal(old->trailer.id, patch->old_id))
		return 0;
	if (digest_equal(old->trailer.id, patch->new_id))
		return fail(err, NO_CURE, "the patch has already been applied to this bundle");
	return fail(err, cure("apply the patch to that bundle, or download the whole new bundle"),
		    "the patch is for the bundle with the id %s..., and this one has %s...",
		    text_hex(patch->old_id.bytes, SHOWN_ID_BYTES).text,
		    text_hex(old->trailer.id.bytes, SHOWN_ID_BYTES).text);
}

static int check_same_signer(const struct bundle *new, const char *old_key, struct error *err)
{
	if (!new->signature_size)
		return fail(err, cure("get a patch to a signed version from the bundle's author"),
			    "the patched bundle would be unsigned, but this one is signed");
	struct short_text new_key;
	if (signature_check_key(new, &new_key, err) < 0)
		return fail_in(err, "the patched bundle");
	if (!text_equal(new_key.text, old_key))
		return fail(err,
			    cure("if the author has a new key, download the whole new bundle and "
				 "verify it"),
			    "the patched bundle would be signed by the key %s, but this one is "
			    "signed by %s",
			    new_key.text, old_key);
	return 0;
}

/* `old_key` is null if the old bundle is not signed. */
static int check_result(const struct output *output, const struct patch *patch, const char *old_key,
			struct error *err)
{
	cleanup_free char *draft = output_draft_path(output);
	cleanup(bundle_close) struct bundle new = BUNDLE_CLOSED;
	if (bundle_open(draft, &new, err) < 0 || bundle_check_id(&new, err) < 0)
		return fail_in(err, "the patched bundle");
	if (!digest_equal(new.trailer.id, patch->new_id))
		return patch_fail_damaged(err, "its result is not the bundle that it specifies");
	return old_key ? check_same_signer(&new, old_key, err) : 0;
}

int patch_apply(struct bundle *old, const char *patch_path, const char *new_path, struct error *err)
{
	cleanup(patch_close) struct patch patch = PATCH_CLOSED;
	if (bundle_refuse_launcher(old, err) < 0)
		return -1;
	if (patch_open(patch_path, &patch, err) < 0 || check_base(old, &patch, err) < 0)
		return fail_in(err, "%s", patch_path);
	if (is_file_at(patch.fd, new_path))
		return fail(err, cure("choose another name"), "%s is the patch itself", new_path);
	struct short_text old_key;
	if (old->signature_size && signature_check_key(old, &old_key, err) < 0)
		return -1;

	cleanup(output_close) struct output output;
	if (output_open(&output, new_path, "write it somewhere else", err) < 0 ||
	    output_take_mode(&output, old->fd, err) < 0)
		return -1;
	if (space_require(output.folder, patch.new_size, err) < 0) {
		error_add_context(err, "cannot write %s", new_path);
		return fail_with_cure(err, "free some space, or write it to another disk");
	}
	if (take_steps(old, &patch, patch_path, &output, err) < 0)
		return -1;
	if (check_result(&output, &patch, old->signature_size ? old_key.text : NULL, err) < 0)
		return fail_in(err, "%s", patch_path);
	return output_commit(&output, err);
}
