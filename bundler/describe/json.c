#include "bundler/describe/json.h"

#include "bundler/base/table.h"
#include "bundler/describe/json_stream.h"
#include "bundler/describe/sizes.h"
#include "common/base/text.h"
#include "common/format/exceptions.h"
#include "common/system/machines.h"

#include <stdio.h>

json_t *json_text(const char *text)
{
	cleanup_free char *printable = text_printable(text);
	return must_exist(json_string(printable));
}

json_t *json_path(const char *path)
{
	cleanup_free char *absolute = xformat("/%s", path);
	return json_text(absolute);
}

json_t *json_digest(const struct digest *digest)
{
	return must_exist(json_string(text_hex(digest->bytes, sizeof digest->bytes).text));
}

void json_print(json_t *value)
{
	json_dumpf(value, stdout, JSON_INDENT(2));
	putchar('\n');
	json_decref(value);
}

static void put_texts(struct json_stream *out, const char *key, const string_list *list)
{
	json_stream_begin_array(out, key);
	vector_each (text, list)
		json_stream_put(out, NULL, json_text(*text));
	json_stream_end_array(out);
}

static void put_overview(struct json_stream *out, const struct bundle *bundle)
{
	const struct trailer *trailer = &bundle->trailer;
	json_stream_put(out, "format", json_integer(trailer->format));
	json_stream_put(out, "id", json_digest(&trailer->id));
	json_stream_put(out, "name", json_text(bundle->launch.name));
	json_stream_put(out, "arch", json_text(machine_name(bundle->launch.machine)));
	json_stream_put(out, "packed_by", json_text(bundle->launch.packer_version));
	json_stream_put(out, "size", json_integer((json_int_t)bundle->size));
	json_stream_put(out, "unpacked_size", json_integer((json_int_t)bundle->manifest.tree_size));
	json_stream_begin_object(out, "payload");
	json_stream_put(out, "offset", json_integer((json_int_t)trailer->stub_size));
	json_stream_put(out, "size", json_integer((json_int_t)trailer->payload_size));
	json_stream_end_object(out);
}

static void put_commands(struct json_stream *out, const struct launch *launch)
{
	json_stream_begin_array(out, "entries");
	vector_each (command, &launch->commands) {
		json_stream_begin_object(out, NULL);
		json_stream_put(out, "name", json_text(command->name));
		json_stream_put(out, "program", json_path(command->program));
		put_texts(out, "arguments", &command->arguments);
		if (command->default_arguments.count)
			put_texts(out, "default_arguments", &command->default_arguments);
		json_stream_end_object(out);
	}
	json_stream_end_array(out);
}

static void put_exceptions(struct json_stream *out, const struct launch *launch)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector exception_list exceptions = { 0 };
	launch_list_exceptions(launch, &pool, &exceptions);
	json_stream_begin_array(out, "exceptions");
	vector_each (exception, &exceptions) {
		json_stream_begin_object(out, NULL);
		json_stream_put(out, "kind", json_text(exception->kind));
		json_stream_put(out, "subject", json_text(exception->subject));
		json_stream_put(out, "text", json_text(exception->text));
		json_stream_end_object(out);
	}
	json_stream_end_array(out);
}

static void put_sandbox(struct json_stream *out, const struct launch *launch)
{
	if (!launch->is_sandboxed) {
		json_stream_put(out, "sandbox", json_null());
		return;
	}
	json_stream_begin_object(out, "sandbox");
	put_texts(out, "allow", &launch->grants);
	json_stream_end_object(out);
}

static void put_writable_paths(struct json_stream *out, const struct launch *launch)
{
	json_stream_begin_array(out, "writable");
	vector_each (path, &launch->writable_paths)
		json_stream_put(out, NULL, json_path(*path));
	json_stream_end_array(out);
}

/* Several records may name one library, which is listed once. */
static void put_host_libraries(struct json_stream *out, const struct launch *launch)
{
	cleanup(table_free) struct table listed = { 0 };
	json_stream_begin_array(out, "host_libraries");
	vector_each (library, &launch->host_libraries) {
		if (table_get(&listed, library->name))
			continue;
		table_put(&listed, library->name, library);
		json_stream_put(out, NULL, json_text(library->name));
	}
	json_stream_end_array(out);
}

static void put_drivers(struct json_stream *out, const struct launch *launch)
{
	json_stream_begin_array(out, "drivers");
	for (uint32_t kind = 1; kind < DRIVER_ALL; kind <<= 1)
		if (launch->drivers.kinds & kind)
			json_stream_put(out, NULL, json_text(driver_kind_name(kind)));
	json_stream_end_array(out);
}

static json_t *json_cuda_version(const struct cuda_file *file)
{
	if (!file || !file->version)
		return json_null();
	return json_text(cuda_version_text(file->version).text);
}

static json_t *json_cuda_targets(const struct cuda_file *file, bool is_ptx)
{
	json_t *targets = json_array();
	vector_each (target, &file->targets)
		if (target->is_ptx == is_ptx)
			json_array_append_new(targets, json_text(cuda_target_text(*target).text));
	return targets;
}

static void put_cuda(struct json_stream *out, const struct launch *launch)
{
	if (!(launch->drivers.kinds & DRIVER_CUDA)) {
		json_stream_put(out, "cuda", json_null());
		return;
	}
	const struct cuda_file *newest = cuda_newest_file(&launch->cuda_files);
	json_stream_begin_object(out, "cuda");
	json_stream_put(out, "version", json_cuda_version(newest));
	json_stream_put(out, "required", json_boolean(launch->drivers.requires_gpu));
	json_stream_begin_array(out, "files");
	vector_each (file, &launch->cuda_files) {
		json_stream_begin_object(out, NULL);
		json_stream_put(out, "path", json_path(file->path));
		json_stream_put(out, "version", json_cuda_version(file));
		json_stream_put(out, "sass", json_cuda_targets(file, false));
		json_stream_put(out, "ptx", json_cuda_targets(file, true));
		json_stream_end_object(out);
	}
	json_stream_end_array(out);
	json_stream_end_object(out);
}

static void put_repairs(struct json_stream *out, const struct manifest *manifest)
{
	json_stream_begin_array(out, "repairs");
	vector_each (repair, &manifest->repairs) {
		const struct entry *entry = &manifest->entries.items[repair->entry];
		json_stream_begin_object(out, NULL);
		json_stream_put(out, "path", json_path(entry->path));
		json_stream_put(out, "change", json_text(repair->text));
		json_stream_end_object(out);
	}
	json_stream_end_array(out);
}

static void put_owner(struct json_stream *out, const struct manifest *manifest,
		      const struct entry *entry)
{
	if (!entry->owner) {
		json_stream_put(out, "package", json_null());
		return;
	}
	const struct package *package = &manifest->packages.items[entry->owner - 1];
	json_stream_begin_object(out, "package");
	json_stream_put(out, "kind", json_text(package->kind));
	json_stream_put(out, "name", json_text(package->name));
	json_stream_put(out, "version", json_text(package->version));
	json_stream_end_object(out);
}

static void put_files(struct json_stream *out, const struct manifest *manifest)
{
	json_stream_begin_array(out, "files");
	vector_each (entry, &manifest->entries) {
		if (!entry_has_content(entry))
			continue;
		const struct reason *reason = &manifest->reasons.items[entry->reason];
		json_stream_begin_object(out, NULL);
		json_stream_put(out, "path", json_path(entry->path));
		json_stream_put(out, "size", json_integer((json_int_t)entry->size));
		json_stream_put(out, "sha256", json_digest(entry->digest));
		json_stream_put(out, "executable", json_boolean(entry->flags & ENTRY_EXECUTABLE));
		json_stream_put(out, "reason", json_text(reason->text));
		put_owner(out, manifest, entry);
		json_stream_end_object(out);
	}
	json_stream_end_array(out);
}

static void put_links(struct json_stream *out, const struct manifest *manifest)
{
	json_stream_begin_array(out, "links");
	vector_each (entry, &manifest->entries) {
		if (entry->type != ENTRY_LINK)
			continue;
		json_stream_begin_object(out, NULL);
		json_stream_put(out, "path", json_path(entry->path));
		json_stream_put(out, "target", json_text(entry->target));
		json_stream_end_object(out);
	}
	json_stream_end_array(out);
}

static json_t *json_signer(const struct signer *signer)
{
	if (!signer)
		return json_null();
	const char *fingerprint = signer->fingerprint.text;
	return json_pack("{so so}", "key_type", json_text(signer->key_type.text), "fingerprint",
			 *fingerprint ? json_text(fingerprint) : json_null());
}

void json_print_bundle(const struct bundle *bundle, const struct signer *signer)
{
	const struct launch *launch = &bundle->launch;
	struct json_stream out = { 0 };
	json_stream_begin_object(&out, NULL);
	put_overview(&out, bundle);
	json_stream_put(&out, "signer", json_signer(signer));
	put_commands(&out, launch);
	put_sandbox(&out, launch);
	put_writable_paths(&out, launch);
	put_texts(&out, "environment", &launch->variables);
	put_texts(&out, "host_file_variables", &launch->file_variables);
	put_exceptions(&out, launch);
	put_host_libraries(&out, launch);
	put_drivers(&out, launch);
	put_cuda(&out, launch);
	put_repairs(&out, &bundle->manifest);
	put_texts(&out, "gaps", &bundle->manifest.gaps);
	json_stream_put(&out, "packages", package_sizes_json(&bundle->manifest));
	put_files(&out, &bundle->manifest);
	put_links(&out, &bundle->manifest);
	json_stream_end_object(&out);
}
