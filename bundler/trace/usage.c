#include "bundler/trace/usage.h"

#include <stdlib.h>

void usage_note(struct usage *usage, const char *path, enum use use)
{
	if (use == USE_LOADED) {
		table_put(&usage->loaded, pool_copy(&usage->pool, path), usage);
		return;
	}
	struct used_file *file = table_get(&usage->by_path, path);
	if (!file) {
		file = pool_new(&usage->pool, struct used_file);
		file->path = pool_copy(&usage->pool, path);
		table_put(&usage->by_path, file->path, file);
		vector_push(&usage->files, file);
	}
	file->use = use > file->use ? use : file->use;
}

static void list_file(void *context, void *value)
{
	struct usage *usage = context;
	vector_push(&usage->files, value);
}

void usage_resolve(struct usage *usage, struct source *source)
{
	/* Threads and children race, and the bundle must not depend on who won. */
	usage->files.count = 0;
	table_each(&usage->by_path, list_file, usage);
	vector_each (item, &usage->files) {
		struct used_file *file = *item;
		file->real = source_real_path(source, file->path);
		if (file->real && file->use == USE_WROTE)
			table_put(&usage->written, file->real, file);
	}
}

void usage_free(struct usage *usage)
{
	table_free(&usage->by_path);
	table_free(&usage->written);
	table_free(&usage->loaded);
	free(usage->files.items);
	pool_free(&usage->pool);
}
