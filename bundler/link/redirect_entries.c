#include "bundler/link/redirect_entries.h"

#include "common/base/cursor.h"
#include "common/base/path.h"

#include <string.h>

void redirect_entries_free(struct redirect_entries *entries)
{
	table_free(&entries->by_key);
	pool_free(&entries->pool);
}

struct redirect *redirect_find(const struct redirect_entries *entries, enum redirect_kind kind,
			       const char *text)
{
	cleanup_free char *key = xformat("%c%s", kind, text);
	return table_get(&entries->by_key, key);
}

struct redirect *redirect_get(struct redirect_entries *entries, enum redirect_kind kind,
			      const char *text)
{
	struct redirect *entry = redirect_find(entries, kind, text);
	if (entry)
		return entry;
	entry = pool_new(&entries->pool, struct redirect);
	entry->key = pool_format(&entries->pool, "%c%s", kind, text);
	pool_adopt(&entries->pool, &entry->candidates);
	table_put(&entries->by_key, entry->key, entry);
	return entry;
}

void redirect_add_candidate(struct redirect_entries *entries, struct redirect *entry,
			    const char *text)
{
	vector_push(&entry->candidates, pool_copy(&entries->pool, text));
}

void redirect_add_tree_candidate(struct redirect_entries *entries, struct redirect *entry,
				 const char *path)
{
	vector_push(&entry->candidates,
		    pool_format(&entries->pool, "%c%s", REDIRECT_IN_TREE, path));
}

static void add_ways_to(struct redirect_entries *entries, const struct redirect *entry)
{
	enum redirect_kind kind = (enum redirect_kind)entry->key[0];
	if (kind == KEY_SETTING || kind == KEY_CATALOGUE)
		return;
	if (kind == KEY_PATH)
		redirect_get(entries, KEY_NAME, path_name(entry->key + 1));
	cleanup_free char *folder = xstrdup(entry->key + 1);
	for (char *slash; (slash = strrchr(folder, '/'));) {
		*slash = '\0';
		/* One that is there gets its own ways, or has got them. */
		if (redirect_find(entries, kind, folder))
			return;
		redirect_get(entries, kind, folder);
	}
}

static uint32_t first_slot_of(const char *key, uint32_t slot_count)
{
	uint32_t hash = (uint8_t)key[0];
	for (const char *at = key + 1; *at; at++)
		hash = redirect_hash_add(hash, *at);
	return redirect_first_slot(hash, slot_count);
}

byte_buffer redirect_entries_encode(struct redirect_entries *entries)
{
	cleanup_vector redirect_list all = { 0 };
	table_list(&entries->by_key, &all);
	vector_each (entry, &all)
		add_ways_to(entries, *entry);
	all.count = 0;
	table_list(&entries->by_key, &all);

	/* Most lookups find nothing, which is quick only while most slots are free. */
	uint32_t slot_count = 1;
	while (slot_count < 3 * all.count)
		slot_count *= 2;
	cleanup_free bool *is_taken = xcalloc(slot_count, sizeof *is_taken);
	size_t head = 4 * (1 + (size_t)slot_count);
	byte_buffer table = { .items = xcalloc(head, 1), .count = head, .capacity = head };
	store_number(table.items, slot_count, 4);
	vector_each (entry, &all) {
		uint32_t slot = first_slot_of((*entry)->key, slot_count);
		while (is_taken[slot])
			slot = (slot + 1) % slot_count;
		is_taken[slot] = true;
		store_number(table.items + 4 * (1 + (size_t)slot), table.count, 4);

		uint8_t flags = (uint8_t)(*entry)->flags;
		byte_buffer_append(&table, &flags, 1);
		append_string(&table, (*entry)->key);
		vector_each (candidate, &(*entry)->candidates)
			append_string(&table, *candidate);
		append_string(&table, "");
	}
	return table;
}
