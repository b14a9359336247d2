#include "bundler/compare/changes.h"

#include "bundler/base/table.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

/* The things that have one key in the two bundles. */
struct pair {
	const void *old, *new;
};
typedef VECTOR(struct pair *) pair_list;

static struct pair *pair_at(struct table *pairs, const char *key, struct pool *pool)
{
	struct pair *pair = table_get(pairs, key);
	if (!pair) {
		pair = pool_new(pool, struct pair);
		table_put(pairs, key, pair);
	}
	return pair;
}

/* Files */

static bool is_same_entry(const struct entry *a, const struct entry *b)
{
	if (a->type == ENTRY_LINK && b->type == ENTRY_LINK)
		return text_equal(a->target, b->target);
	return entry_has_content(a) && entry_has_content(b) &&
	       digest_equal(*a->digest, *b->digest) &&
	       (a->flags & ENTRY_EXECUTABLE) == (b->flags & ENTRY_EXECUTABLE);
}

/* Steps to the next file or link; null at the end. */
static const struct entry *next_file(const struct manifest *manifest, size_t *index)
{
	for (; *index < manifest->entries.count; (*index)++)
		if (manifest->entries.items[*index].type != ENTRY_FOLDER)
			return &manifest->entries.items[*index];
	return NULL;
}

static void find_file_changes(const struct manifest *old, const struct manifest *new,
			      struct changes *changes)
{
	for (size_t in_old = 0, in_new = 0;;) {
		struct file_change change = { .old = next_file(old, &in_old),
					      .new = next_file(new, &in_new) };
		if (!change.old && !change.new)
			return;
		int order =
			change.old && change.new ? strcmp(change.old->path, change.new->path) : 0;
		if (order < 0)
			change.new = NULL;
		if (order > 0)
			change.old = NULL;
		change.path = (change.new ?: change.old)->path;
		in_old += change.old != NULL;
		in_new += change.new != NULL;
		if (!change.old || !change.new || !is_same_entry(change.old, change.new))
			vector_push(&changes->files, change);
	}
}

/* Packages */

static const char *key_of(const struct package *package, struct pool *pool)
{
	return pool_format(pool, "%s\t%s\t%s", package->name, package->kind, package->architecture);
}

static const package_size_list *sizes_of(const struct manifest *manifest, struct pool *pool)
{
	package_size_list *sizes = pool_new(pool, package_size_list);
	pool_adopt(pool, sizes);
	package_sizes_list(manifest, sizes);
	return sizes;
}

static void note_owner(const struct manifest *manifest, const struct entry *entry,
		       struct table *touched, struct pool *pool)
{
	if (entry && entry->owner)
		table_add(touched, key_of(&manifest->packages.items[entry->owner - 1], pool));
}

static void find_package_changes(const struct manifest *old, const struct manifest *new,
				 struct changes *changes)
{
	struct pool *pool = &changes->pool;
	cleanup(table_free) struct table pairs = { 0 }, touched = { 0 };
	const package_size_list *old_sizes = sizes_of(old, pool), *new_sizes = sizes_of(new, pool);
	vector_each (size, old_sizes)
		if (size->package)
			pair_at(&pairs, key_of(size->package, pool), pool)->old = size;
	vector_each (size, new_sizes)
		if (size->package)
			pair_at(&pairs, key_of(size->package, pool), pool)->new = size;
	vector_each (file, &changes->files) {
		note_owner(old, file->old, &touched, pool);
		note_owner(new, file->new, &touched, pool);
	}

	cleanup_vector pair_list sorted = { 0 };
	table_list(&pairs, &sorted);
	vector_each (pair, &sorted) {
		const struct package_change change = { (*pair)->old, (*pair)->new };
		if (!change.old || !change.new ||
		    !text_equal(change.old->package->version, change.new->package->version) ||
		    table_get(&touched, key_of(change.new->package, pool)))
			vector_push(&changes->packages, change);
	}
}

/* Settings */

static const char *key_of_setting(const struct setting *setting, struct pool *pool)
{
	return pool_format(pool, "%s\t%s", setting->kind, setting->name);
}

static void find_setting_changes(const struct bundle *old, const struct bundle *new,
				 struct changes *changes)
{
	struct pool *pool = &changes->pool;
	cleanup(table_free) struct table pairs = { 0 };
	const setting_list *old_settings = settings_of(old, pool),
			   *new_settings = settings_of(new, pool);
	vector_each (setting, old_settings)
		pair_at(&pairs, key_of_setting(setting, pool), pool)->old = setting;
	vector_each (setting, new_settings)
		pair_at(&pairs, key_of_setting(setting, pool), pool)->new = setting;

	cleanup_vector pair_list sorted = { 0 };
	table_list(&pairs, &sorted);
	vector_each (pair, &sorted) {
		const struct setting_change change = { (*pair)->old, (*pair)->new };
		if (!change.old || !change.new || !text_equal(change.old->value, change.new->value))
			vector_push(&changes->settings, change);
	}
}

void changes_find(const struct bundle *old, const struct bundle *new, struct changes *changes)
{
	*changes = (struct changes){ 0 };
	find_file_changes(&old->manifest, &new->manifest, changes);
	find_package_changes(&old->manifest, &new->manifest, changes);
	find_setting_changes(old, new, changes);
}

void changes_free(struct changes *changes)
{
	free(changes->packages.items);
	free(changes->files.items);
	free(changes->settings.items);
	pool_free(&changes->pool);
}
