#include "bundler/base/table.h"

#include "common/base/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct pair {
	const char *key;
	void *value;
};

static int compare_keys(const void *a, const void *b)
{
	return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

void *table_get(const struct table *table, const char *key)
{
	struct pair **found = tfind(&(struct pair){ .key = key }, &table->root, compare_keys);
	return found ? (*found)->value : NULL;
}

void table_put(struct table *table, const char *key, void *value)
{
	struct pair *pair = xmalloc(sizeof *pair);
	*pair = (struct pair){ key, value };
	struct pair **stored = must_exist(tsearch(pair, &table->root, compare_keys));
	(*stored)->value = value;
	if (*stored != pair)
		free(pair);
} // NOLINT(clang-analyzer-unix.Malloc): tsearch keeps the pair

struct walk {
	void (*visit)(void *context, void *value);
	void *context;
};

static void visit_in_order(const void *node, VISIT when, void *closure)
{
	const struct walk *walk = closure;
	if (when == postorder || when == leaf)
		walk->visit(walk->context, (*(struct pair *const *)node)->value);
}

void table_each(const struct table *table, void (*visit)(void *context, void *value), void *context)
{
	twalk_r(table->root, visit_in_order, &(struct walk){ visit, context });
}

void table_free(struct table *table)
{
	tdestroy(steal(table->root), free);
}
