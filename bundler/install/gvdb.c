/* Numbers are little-endian, as on every host of holdall's. */
#include "bundler/install/gvdb.h"

#include <string.h>

#define NO_PARENT UINT32_MAX

struct pointer {
	uint32_t start, end;
};

struct stored_item {
	uint32_t hash;
	uint32_t parent; /* its index */
	uint32_t key_start;
	uint16_t key_size;
	char type; /* 'v' for a value, 'H' for a table, 'L' for a list of items' indexes */
	char unused;
	struct pointer content;
};

void release_variant(GVariant **value)
{
	if (*value)
		g_variant_unref(*value);
}

static struct pointer put(byte_buffer *out, const void *data, size_t size, size_t alignment)
{
	while (out->count % alignment)
		vector_push(out, 0);
	uint32_t start = (uint32_t)out->count;
	if (size)
		byte_buffer_append(out, data, size);
	return (struct pointer){ start, (uint32_t)out->count };
}

static struct pointer put_table(const struct gvdb_table *table, byte_buffer *out);

static struct stored_item put_item(const struct gvdb_item *item, byte_buffer *out)
{
	struct stored_item stored = {
		.hash = g_str_hash(item->key),
		.parent = item->is_listed ? 0 : NO_PARENT,
		.key_start = put(out, item->key, strlen(item->key), 1).start,
		.key_size = (uint16_t)strlen(item->key),
		.type = item->value ? 'v' : 'H',
	};
	if (!item->value) {
		stored.content = put_table(item->table, out);
		return stored;
	}
	cleanup(release_variant) GVariant *boxed =
		g_variant_ref_sink(g_variant_new_variant(item->value));
	stored.content = put(out, g_variant_get_data(boxed), g_variant_get_size(boxed), 8);
	return stored;
}

/* The tables are small, so each has one bucket. Its first item has the empty key, and is the list
 * of the others. */
static struct pointer put_table(const struct gvdb_table *table, byte_buffer *out)
{
	cleanup_vector VECTOR(struct stored_item) items = { 0 };
	cleanup_vector VECTOR(uint32_t) listed = { 0 };
	vector_push(&items, (struct stored_item){
				    .hash = g_str_hash(""), .parent = NO_PARENT, .type = 'L' });
	vector_each (item, &table->items) {
		if (item->is_listed)
			vector_push(&listed, (uint32_t)items.count);
		vector_push(&items, put_item(item, out));
	}
	items.items[0].content = put(out, listed.items, listed.count * sizeof(uint32_t), 4);

	/* The size of a Bloom filter, the number of buckets, and the first item of each. */
	const uint32_t header[] = { 0, 1, 0 };
	struct pointer whole = put(out, header, sizeof header, 4);
	whole.end = put(out, items.items, items.count * sizeof *items.items, 4).end;
	return whole;
}

void gvdb_encode(const struct gvdb_table *table, byte_buffer *out)
{
	struct {
		char signature[8];
		uint32_t version, options;
		struct pointer root;
	} header = { .signature = { 'G', 'V', 'a', 'r', 'i', 'a', 'n', 't' } };
	put(out, &header, sizeof header, 1);
	header.root = put_table(table, out);
	memcpy(out->items, &header, sizeof header);
}
