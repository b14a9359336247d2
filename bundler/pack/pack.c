#include "bundler/pack/pack.h"

#include "bundler/assemble/assemble.h"
#include "bundler/forms/forms.h"
#include "bundler/gather/gather.h"
#include "bundler/gather/gatherers/gatherers.h"
#include "bundler/pack/lock.h"
#include "bundler/write/writer.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/bundle.h"

#include <string.h>

/* The lock file as it was found, and what a new one would say of the fetched packages. */
struct locking {
	const struct lock_file *found;
	const struct assembly *assembly;
};

static int fail_as_input(const char *output, const char *input, struct error *err)
{
	return fail(err, cure("choose another name with -o"),
		    "%s: the output would overwrite the input %s", output, input);
}

static int check_named_files(const struct gather_call *call, const char *output, struct error *err)
{
	const struct request *request = call->request;
	bool exists = call->earlier_output.st_ino != 0;
	if (request->lock && (text_equal(request->lock, output) ||
			      (exists && is_same_file(&call->earlier_lock, &call->earlier_output))))
		return fail(err, cure("choose another name for one of them"),
			    "%s is both the output and the lock file", output);
	struct stat status;
	vector_each (layer, &request->sources)
		if (stat(*layer, &status) == 0 && is_same_file(&status, &call->earlier_output))
			return fail_as_input(output, *layer, err);
	vector_each (package, source_unpacked_packages(call->source))
		if (stat((*package)->path, &status) == 0 &&
		    is_same_file(&status, &call->earlier_output))
			return fail_as_input(output, (*package)->path, err);
	return 0;
}

static int check_gathered_files(const struct gather_call *call, const struct gathering *gathering,
				const char *output, struct error *err)
{
	vector_each (file, &gathering->files)
		if (source_status_is(&(*file)->status, &call->earlier_output))
			return fail_as_input(output, (*file)->place->text, err);
	return 0;
}

static int write_bundle(const struct request *request, const struct locking *locking,
			const struct image *image, struct packed *packed, struct error *err)
{
	const struct lock_file *lock = locking->found;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector locked_input_list inputs = { 0 };
	if (request->lock && lock_list_inputs(image, &pool, &inputs, err) < 0)
		return -1;
	if (lock->exists && lock_compare(request->lock, lock, &inputs, err) < 0)
		return -1;

	cleanup(output_close) struct output output;
	if (output_open(&output, packed->path, ELSEWHERE_WITH_OPTION, err) < 0)
		return request_blame(request, request->output, err);
	if (writer_write(image, request->level, &output, &packed->id, &packed->unpacked_size, err) <
	    0)
		return -1;
	const struct lock_file new_lock = { .release = locking->assembly->release,
					    .fetched = locking->assembly->fetched.packages,
					    .inputs = inputs };
	if (request->lock && !lock->exists && lock_file_write(request->lock, &new_lock, err) < 0)
		return request_blame(request, request->lock, err);
	packed->size = output.size;
	return output_commit(&output, err);
}

static int run_stages(const struct gather_call *call, const struct locking *locking,
		      struct packed *packed, struct error *err)
{
	debug("stage: gather");
	cleanup(gathering_free) struct gathering gathering;
	if (gather(call, &gathering, err) < 0 ||
	    check_gathered_files(call, &gathering, packed->path, err) < 0)
		return -1;

	debug("stage: link");
	cleanup(linked_free) struct linked linked;
	if (link_gathering(&gathering, &linked, err) < 0)
		return -1;

	debug("stage: write");
	cleanup(image_free) struct image image;
	if (image_make(&linked, &image, err) < 0 ||
	    write_bundle(call->request, locking, &image, packed, err) < 0)
		return -1;
	if (packed->report)
		packed->report(&(struct pack_report){ .path = packed->path,
						      .size = packed->size,
						      .unpacked_size = packed->unpacked_size,
						      .id = packed->id,
						      .manifest = &image.manifest });
	return 0;
}

static int pack_program(const struct request *request, const struct locking *locking,
			struct packed *packed, struct error *err)
{
	const struct lock_file *lock = locking->found;
	if (request->output)
		packed->path = xstrdup(request->output);
	else
		packed->path = xformat("%s" BUNDLE_SUFFIX, request_name(request));
	struct gather_call call = { .request = request,
				    .source = locking->assembly->source,
				    .gatherers = all_gatherers };
	stat(packed->path, &call.earlier_output);
	if (request->lock)
		stat(request->lock, &call.earlier_lock);
	if (check_named_files(&call, packed->path, err) < 0)
		return -1;

	cleanup(table_free) struct table locked_paths = { 0 };
	if (lock->is_first_format) {
		vector_each (input, &lock->inputs)
			table_put(&locked_paths, input->path, input->path);
		call.locked_paths = &locked_paths;
		warn("old-lock",
		     cure("to include the program's data too, remove the lock file and pack again"),
		     "%s is from an earlier holdall, so only the files that it lists are packed",
		     request->lock);
	}
	return run_stages(&call, locking, packed, err);
}

/* The lock file is read first, since it says what to fetch. */
static int read_lock(const struct request *request, struct lock_file *lock, struct error *err)
{
	struct stat locks, outputs;
	if (!request->lock)
		return 0;
	/* check_named_files has the better message for a lock file that is a bundle. */
	if (request->output && stat(request->lock, &locks) == 0 &&
	    stat(request->output, &outputs) == 0 && is_same_file(&locks, &outputs))
		return 0;
	return lock_file_read(request->lock, lock, err);
}

int pack(const struct request *request, struct packed *packed, struct error *err)
{
	cleanup(lock_file_free) struct lock_file lock = { 0 };
	if (read_lock(request, &lock, err) < 0)
		return -1;
	cleanup(assembly_free) struct assembly assembly;
	if (assemble(request, &lock, &assembly, err) < 0)
		return -1;
	cleanup(request_free) struct request plain;
	const struct locking locking = { .found = &lock, .assembly = &assembly };
	if (request_make_plain(&assembly.request, assembly.source, assembly.package, &plain, err) ==
		    0 &&
	    pack_program(&plain, &locking, packed, err) == 0)
		return 0;
	if (lock.release && !strstr(err->cure.text, request->lock))
		error_add_cure(err, "to fetch packages other than those in %s, remove that file",
			       request->lock);
	return -1;
}
