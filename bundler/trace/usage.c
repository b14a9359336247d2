#include "bundler/trace/usage.h"

#include <stdlib.h>

static enum use use_of(enum action action)
{
	switch (action) {
	case ACTION_LOOK:
	case ACTION_SET_STATUS:
		return USE_LOOKED;
	case ACTION_LIST:
		return USE_LISTED;
	case ACTION_READ:
	case ACTION_CONNECT:
		return USE_READ;
	case ACTION_RUN:
		return USE_RUN;
	default:
		return USE_WROTE;
	}
}

void usage_note(struct usage *usage, const struct source_path *path, enum action action)
{
	enum use use = use_of(action);
	if (action == ACTION_MAP_CODE) {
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

bool usage_loaded(const struct usage *usage, const struct used_file *file)
{
	return file->real && table_get(&usage->loaded, file->real->key);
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
