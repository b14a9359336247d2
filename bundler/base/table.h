/* A sorted map from strings to pointers. It owns neither. All zeros is the empty one. */
#pragma once

struct table {
	void *root;
};

/* Null if the key is absent. */
void *table_get(const struct table *table, const char *key);
void table_put(struct table *table, const char *key, void *value);
/* Visits the values in the byte order of their keys. */
void table_each(const struct table *table, void (*visit)(void *context, void *value),
		void *context);
void table_free(struct table *table);
