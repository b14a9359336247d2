/* GLib's file format for nested hash tables of GVariant values. GLib can read it, and only its own
 * tools can write it. */
#pragma once

#include "common/base/memory.h"

#include <glib.h>

struct gvdb_item {
	const char *key;
	GVariant *value; /* or else a table */
	const struct gvdb_table *table;
	bool is_listed; /* a reader finds it when it lists the table, and not only by its key */
};

struct gvdb_table {
	VECTOR(struct gvdb_item) items;
};

/* For cleanup(). */
void release_variant(GVariant **value);
void gvdb_encode(const struct gvdb_table *table, byte_buffer *out);
