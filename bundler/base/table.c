#include "bundler/base/table.h"

#include "common/base/hash.h"
#include "common/base/memory.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

struct pair {
	const char *key;
	const void *value;
};

/* Several times as fast as g_str_hash on long paths. */
static guint hash_key(const void *key)
{
	return (guint)checksum(key, strlen(key));
}

void *table_get(const struct table *table, const char *key)
{
	return table->pairs ? g_hash_table_lookup(table->pairs, key) : NULL;
}

void table_put(struct table *table, const char *key, const void *value)
{
	if (!table->pairs)
		table->pairs = g_hash_table_new(hash_key, g_str_equal);
	g_hash_table_insert(table->pairs, (char *)key, (void *)value);
}

bool table_add(struct table *table, const char *key)
{
	if (table_get(table, key))
		return false;
	table_put(table, key, key);
	return true;
}

bool table_is_empty(const struct table *table)
{
	return !table->pairs;
}

typedef VECTOR(struct pair) pair_list;

static void append_pair(void *key, void *value, void *pairs)
{
	vector_push((pair_list *)pairs, (struct pair){ .key = key, .value = value });
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

void table_list(const struct table *table, void *vector)
{
	cleanup_vector pair_list pairs = { 0 };
	if (table->pairs)
		g_hash_table_foreach(table->pairs, append_pair, &pairs);
	if (pairs.count)
		qsort(pairs.items, pairs.count, sizeof *pairs.items, compare_keys);
	VECTOR(const void *) values;
	memcpy(&values, vector, sizeof values);
	vector_each (pair, &pairs)
		vector_push(&values, pair->value);
	memcpy(vector, &values, sizeof values);
}

void table_free(struct table *table)
{
	if (table->pairs)
		g_hash_table_destroy(steal(table->pairs));
}
