#include "bundler/compare/report.h"

#include "bundler/describe/json.h"
#include "bundler/describe/json_stream.h"

static json_t *json_change(const void *old, const void *new)
{
	if (old && new)
		return json_text("changed");
	return json_text(new ? "added" : "removed");
}

static json_t *json_bundle(const struct bundle *bundle)
{
	return json_pack("{si so so sI sI}", "format", (int)bundle->trailer.format, "id",
			 json_digest(&bundle->trailer.id), "name", json_text(bundle->launch.name),
			 "size", (json_int_t)bundle->size, "unpacked_size",
			 (json_int_t)bundle->manifest.tree_size);
}

static json_t *json_setting(const struct setting *setting)
{
	return setting ? json_text(setting->value) : json_null();
}

static json_t *json_package(const struct package_size *size)
{
	if (!size)
		return json_null();
	return json_pack("{so sI}", "version", json_text(size->package->version), "size",
			 (json_int_t)size->size);
}

static json_t *json_file(const struct entry *entry)
{
	if (!entry)
		return json_null();
	if (entry->type == ENTRY_LINK)
		return json_pack("{so}", "target", json_text(entry->target));
	return json_pack("{sI so sb}", "size", (json_int_t)entry->size, "sha256",
			 json_digest(entry->digest), "executable", entry->flags & ENTRY_EXECUTABLE);
}

static void put_lists(struct json_stream *out, const struct changes *changes)
{
	json_stream_begin_array(out, "settings");
	vector_each (change, &changes->settings) {
		const struct setting *either = change->new ?: change->old;
		json_stream_put(out, NULL,
				json_pack("{so so so so so}", "change",
					  json_change(change->old, change->new), "kind",
					  json_text(either->kind), "name", json_text(either->name),
					  "old", json_setting(change->old), "new",
					  json_setting(change->new)));
	}
	json_stream_end_array(out);
	json_stream_begin_array(out, "packages");
	vector_each (change, &changes->packages) {
		const struct package *either = (change->new ?: change->old)->package;
		json_stream_put(out, NULL,
				json_pack("{so so so so so}", "change",
					  json_change(change->old, change->new), "kind",
					  json_text(either->kind), "name", json_text(either->name),
					  "old", json_package(change->old), "new",
					  json_package(change->new)));
	}
	json_stream_end_array(out);
	json_stream_begin_array(out, "files");
	vector_each (change, &changes->files)
		json_stream_put(out, NULL,
				json_pack("{so so so so}", "change",
					  json_change(change->old, change->new), "path",
					  json_path(change->path), "old", json_file(change->old),
					  "new", json_file(change->new)));
	json_stream_end_array(out);
}

void diff_report_print_json(const struct diff_report *report)
{
	struct json_stream out = { 0 };
	json_stream_begin_object(&out, NULL);
	json_stream_put(&out, "old", json_bundle(report->old));
	json_stream_put(&out, "new", json_bundle(report->new));
	put_lists(&out, report->changes);
	if (report->patch_path)
		json_stream_put(&out, "patch",
				json_pack("{so sI}", "path", json_text(report->patch_path), "size",
					  (json_int_t)report->patch_size));
	else
		json_stream_put(&out, "patch", json_null());
	json_stream_end_object(&out);
}
