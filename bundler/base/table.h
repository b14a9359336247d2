/* A map from strings to pointers. It owns neither. All zeros is the empty one. */
#pragma once

#include <stdbool.h>

struct table {
	void *pairs;
};

/* Null if the key is absent. */
void *table_get(const struct table *table, const char *key);
void table_put(struct table *table, const char *key, const void *value);
/* For a table that is a set. Returns false if it had the key already. */
bool table_add(struct table *table, const char *key);
bool table_is_empty(const struct table *table);
/* Appends the values to a VECTOR of pointers, in the byte order of their keys. */
void table_list(const struct table *table, void *vector);
void table_free(struct table *table);
