#include "bundler/describe/sizes.h"

#include "bundler/describe/json.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *name_of(const struct package_size *size)
{
	return size->package ? size->package->name : "(no package)";
}

static int compare_sizes(const void *a, const void *b)
{
	const struct package_size *first = a, *second = b;
	if (first->size != second->size)
		return first->size > second->size ? -1 : 1;
	return strcmp(name_of(first), name_of(second));
}

void package_sizes_list(const struct manifest *manifest, package_size_list *sizes)
{
	/* An entry's owner is 0 for no package, and 1 for the first. */
	cleanup_free struct package_size *by_owner =
		xcalloc(manifest->packages.count + 1, sizeof *by_owner);
	vector_each (entry, &manifest->entries) {
		if (!entry_has_content(entry))
			continue;
		struct package_size *size = &by_owner[entry->owner];
		size->package = entry->owner ? &manifest->packages.items[entry->owner - 1] : NULL;
		size->size += entry->size;
		size->file_count++;
	}
	for (size_t i = 0; i <= manifest->packages.count; i++)
		if (by_owner[i].file_count)
			vector_push(sizes, by_owner[i]);
	if (sizes->count)
		qsort(sizes->items, sizes->count, sizeof *sizes->items, compare_sizes);
}

void package_sizes_print(const struct manifest *manifest, size_t most)
{
	cleanup_vector package_size_list sizes = { 0 };
	package_sizes_list(manifest, &sizes);
	uint64_t rest = 0;
	for (size_t i = 0; i < sizes.count; i++) {
		if (i < most)
			print_line_safely("%9s  %s", text_size(sizes.items[i].size).text,
					  name_of(&sizes.items[i]));
		else
			rest += sizes.items[i].size;
	}
	if (sizes.count > most)
		print_line_safely("%9s  %zu more", text_size(rest).text, sizes.count - most);
}

json_t *package_sizes_json(const struct manifest *manifest)
{
	cleanup_vector package_size_list sizes = { 0 };
	package_sizes_list(manifest, &sizes);
	json_t *list = must_exist(json_array());
	vector_each (size, &sizes) {
		const struct package *package = size->package;
		if (package)
			json_array_append_new(list, json_pack("{so so so sI sI}", "kind",
							      json_text(package->kind), "name",
							      json_text(package->name), "version",
							      json_text(package->version), "size",
							      (json_int_t)size->size, "files",
							      (json_int_t)size->file_count));
	}
	return list;
}
