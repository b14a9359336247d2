#include "bundler/describe/json.h"

#include "common/base/text.h"
#include "common/system/machines.h"

#include <stdio.h>

json_t *json_text(const char *text)
{
	cleanup_free char *printable = text_printable(text);
	return must_exist(json_string(printable));
}

void json_print(json_t *value)
{
	json_dumpf(value, stdout, JSON_INDENT(2));
	putchar('\n');
	json_decref(value);
}

static json_t *json_path(const char *path)
{
	cleanup_free char *absolute = xformat("/%s", path);
	return json_text(absolute);
}

static json_t *json_texts(const string_list *list)
{
	json_t *array = json_array();
	vector_each (text, list)
		json_array_append_new(array, json_text(*text));
	return array;
}

static json_t *json_digest(const struct digest *digest)
{
	return json_string(text_hex(digest->bytes, sizeof digest->bytes).text);
}

static void add_launch(json_t *root, const struct launch *launch)
{
	json_t *entries = json_array();
	vector_each (command, &launch->commands)
		json_array_append_new(entries,
				      json_pack("{so so so}", "name", json_text(command->name),
						"program", json_path(command->program), "arguments",
						json_texts(&command->arguments)));
	json_object_set_new(root, "entries", entries);
	json_object_set_new(root, "sandbox",
			    launch->is_sandboxed ?
				    json_pack("{so}", "allow", json_texts(&launch->grants)) :
				    json_null());
	json_object_set_new(root, "environment", json_texts(&launch->variables));
	json_object_set_new(root, "host_file_variables", json_texts(&launch->file_variables));

	cleanup_vector string_list names = { 0 };
	vector_each (library, &launch->host_libraries)
		string_list_add_once(&names, library->name);
	json_object_set_new(root, "host_libraries", json_texts(&names));
}

static json_t *json_cuda_version(const struct cuda_file *file)
{
	return file && file->version ? json_string(cuda_version_text(file->version).text) :
				       json_null();
}

static void add_drivers(json_t *root, const struct launch *launch)
{
	json_t *kinds = json_array(), *files = json_array();
	for (uint32_t kind = 1; kind < DRIVER_ALL; kind <<= 1)
		if (launch->drivers.kinds & kind)
			json_array_append_new(kinds, json_string(driver_kind_name(kind)));
	json_object_set_new(root, "drivers", kinds);
	vector_each (file, &launch->cuda_files) {
		json_t *sass = json_array(), *ptx = json_array();
		vector_each (target, &file->targets)
			json_array_append_new(target->is_ptx ? ptx : sass,
					      json_string(cuda_target_text(*target).text));
		json_array_append_new(
			files, json_pack("{so so so so}", "path", json_path(file->path), "version",
					 json_cuda_version(file), "sass", sass, "ptx", ptx));
	}
	json_t *cuda = json_pack("{so sb so}", "version",
				 json_cuda_version(cuda_newest_file(&launch->cuda_files, false)),
				 "required", launch->drivers.requires_gpu, "files", files);
	json_object_set(root, "cuda", (launch->drivers.kinds & DRIVER_CUDA) ? cuda : json_null());
	json_decref(cuda);
}

static json_t *json_owner(const struct manifest *manifest, const struct entry *entry)
{
	const struct package *package =
		entry->owner ? &manifest->packages.items[entry->owner - 1] : NULL;
	return !package ?
		       json_null() :
		       json_pack("{so so so}", "kind", json_text(package->kind), "name",
				 json_text(package->name), "version", json_text(package->version));
}

static void add_manifest(json_t *root, const struct manifest *manifest)
{
	json_t *files = json_array(), *links = json_array(), *repairs = json_array();
	vector_each (entry, &manifest->entries) {
		if (entry->type == ENTRY_LINK)
			json_array_append_new(links,
					      json_pack("{so so}", "path", json_path(entry->path),
							"target", json_text(entry->target)));
		if (entry_has_content(entry))
			json_array_append_new(
				files,
				json_pack("{so sI so sb so so}", "path", json_path(entry->path),
					  "size", (json_int_t)entry->size, "sha256",
					  json_digest(entry->digest), "executable",
					  entry->flags & ENTRY_EXECUTABLE, "reason",
					  json_text(manifest->reasons.items[entry->reason].text),
					  "package", json_owner(manifest, entry)));
	}
	vector_each (repair, &manifest->repairs)
		json_array_append_new(
			repairs, json_pack("{so so}", "path",
					   json_path(manifest->entries.items[repair->entry].path),
					   "change", json_text(repair->text)));
	json_object_set_new(root, "repairs", repairs);
	json_object_set_new(root, "files", files);
	json_object_set_new(root, "links", links);
}

json_t *json_of_bundle(const struct bundle *bundle)
{
	const struct trailer *trailer = &bundle->trailer;
	json_t *root = must_exist(json_pack(
		"{si so so ss so sI sI s{sI sI}}", "format", BUNDLE_FORMAT, "id",
		json_digest(&trailer->id), "name", json_text(bundle->launch.name), "arch",
		machine_name(bundle->launch.machine), "packed_by",
		json_text(bundle->launch.packer_version), "size", (json_int_t)bundle->size,
		"unpacked_size", (json_int_t)bundle->manifest.tree_size, "payload", "offset",
		(json_int_t)trailer->stub_size, "size", (json_int_t)trailer->payload_size));
	add_launch(root, &bundle->launch);
	add_drivers(root, &bundle->launch);
	add_manifest(root, &bundle->manifest);
	return root;
}
