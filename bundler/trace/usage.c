#include "bundler/trace/usage.h"

#include "common/base/log.h"

#include <stdlib.h>

enum { PATHS_SHOWN = 30 };

void usage_note(struct usage *usage, const struct source_path *path, enum use use)
{
	if (use == USE_LOADED) {
		table_add(&usage->loaded, path->key);
		return;
	}
	struct used_file *file = table_get(&usage->by_path, path->key);
	if (!file) {
		file = pool_new(&usage->pool, struct used_file);
		file->path = path;
		table_put(&usage->by_path, path->key, file);
	}
	if (use > file->use)
		file->use = use;
	if (use >= USE_READ && !file->opening) {
		vector_push(&usage->in_order, file);
		file->opening = usage->in_order.count;
		if (!table_get(&usage->first_by_name, path->name))
			table_put(&usage->first_by_name, path->name, file);
	}
}

void usage_resolve(struct usage *usage)
{
	table_list(&usage->by_path, &usage->files);
	vector_each (item, &usage->files) {
		struct used_file *file = *item;
		file->real = source_real(file->path);
		if (file->real && file->use == USE_WROTE)
			table_add(&usage->written, file->real->key);
	}
}

bool usage_opened_before(const struct usage *usage, const char *name, const struct used_file *file)
{
	const struct used_file *first = table_get(&usage->first_by_name, name);
	return first && first->opening < file->opening;
}

void usage_free(struct usage *usage)
{
	table_free(&usage->by_path);
	table_free(&usage->first_by_name);
	table_free(&usage->written);
	table_free(&usage->loaded);
	free(usage->in_order.items);
	free(usage->files.items);
	pool_free(&usage->pool);
}

void trace_report(const char *what, const source_path_list *paths)
{
	if (paths->count == 0)
		return;
	report("trace: %s (%zu):", what, paths->count);
	size_t shown = debug_is_on() || paths->count < PATHS_SHOWN ? paths->count : PATHS_SHOWN;
	for (size_t i = 0; i < shown; i++)
		report("  %s", paths->items[i]->text);
	if (shown < paths->count)
		report("  and %zu more; HOLDALL_DEBUG=1 lists them", paths->count - shown);
}
