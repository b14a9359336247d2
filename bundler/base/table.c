#include "bundler/base/table.h"

#include "common/base/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct pair {
	const char *key;
	const void *value;
};

static int compare_keys(const void *a, const void *b)
{
	return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

void *table_get(const struct table *table, const char *key)
{
	struct pair **found = tfind(&(struct pair){ .key = key }, &table->root, compare_keys);
	return found ? (void *)(*found)->value : NULL;
}

void table_put(struct table *table, const char *key, const void *value)
{
	struct pair *pair = xmalloc(sizeof *pair);
	*pair = (struct pair){ .key = key, .value = value };
	struct pair **stored = must_exist(tsearch(pair, &table->root, compare_keys));
	(*stored)->value = value;
	if (*stored != pair)
		free(pair);
} // NOLINT(clang-analyzer-unix.Malloc): tsearch keeps the pair

bool table_add(struct table *table, const char *key)
{
	if (table_get(table, key))
		return false;
	table_put(table, key, key);
	return true;
}

typedef VECTOR(const void *) pointer_list;

static void append_in_order(const void *node, VISIT when, void *list)
{
	if (when == postorder || when == leaf)
		vector_push((pointer_list *)list, (*(struct pair *const *)node)->value);
}

void table_list(const struct table *table, void *vector)
{
	pointer_list list;
	memcpy(&list, vector, sizeof list);
	twalk_r(table->root, append_in_order, &list);
	memcpy(vector, &list, sizeof list);
}

void table_free(struct table *table)
{
	tdestroy(steal(table->root), free);
}
