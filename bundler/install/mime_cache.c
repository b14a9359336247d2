/* The file is a header of offsets, and lists that refer to each other and to strings by offsets.
 * Numbers have 32 bits and are big-endian. Readers search most lists by bisection. */
#include "bundler/install/mime_cache.h"

#include "bundler/base/table.h"
#include "common/base/text.h"

#include <endian.h>
#include <glib.h>
#include <string.h>

enum { VERSION = 0x00010002, USUAL_WEIGHT = 50, CASE_SENSITIVE = 0x100, LONGEST_PATTERN = 256 };
enum list {
	ALIASES,
	PARENTS,
	LITERALS,
	SUFFIXES,
	GLOBS,
	MAGIC,
	NAMESPACES,
	ICONS,
	GENERIC_ICONS,
	LIST_COUNT
};

struct encoder {
	const mime_type_list *types;
	byte_buffer *out;
	struct table strings; /* each one's offset */
	uint32_t magic_extent; /* how much of a file the rules look at */
	struct pool pool;
};

/* Appends zeros up to a multiple of four bytes, and returns where they start. */
static uint32_t reserve(struct encoder *encoder, size_t size)
{
	uint32_t offset = (uint32_t)encoder->out->count;
	while (encoder->out->count < offset + size || encoder->out->count % 4)
		vector_push(encoder->out, 0);
	return offset;
}

static uint32_t reserve_numbers(struct encoder *encoder, size_t count)
{
	return reserve(encoder, 4 * count);
}

/* Sets a number in the array that starts at `array`. */
static void set(struct encoder *encoder, uint32_t array, size_t index, size_t value)
{
	uint32_t number = htobe32((uint32_t)value);
	memcpy(encoder->out->items + array + 4 * index, &number, sizeof number);
}

static uint32_t put_bytes(struct encoder *encoder, const void *bytes, size_t size)
{
	uint32_t offset = reserve(encoder, size);
	if (size)
		memcpy(encoder->out->items + offset, bytes, size);
	return offset;
}

static uint32_t put_string(struct encoder *encoder, const char *text)
{
	uintptr_t offset = (uintptr_t)table_get(&encoder->strings, text);
	if (!offset) {
		offset = put_bytes(encoder, text, strlen(text) + 1);
		table_put(&encoder->strings, text, (void *)offset);
	}
	return (uint32_t)offset;
}

static uint32_t number_in(const struct element *element, const char *attribute, uint32_t usual)
{
	const char *text = xml_attribute(element, attribute);
	return text ? (uint32_t)strtoul(text, NULL, 10) : usual;
}

/* Lists of a key and a few numbers */

struct row {
	const char *key;
	uint32_t numbers[2];
};
typedef VECTOR(struct row) row_list;

static int by_key(const void *first, const void *second)
{
	const struct row *a = first, *b = second;
	int order = strcmp(a->key, b->key);
	if (order == 0 && a->numbers[0] != b->numbers[0])
		return a->numbers[0] < b->numbers[0] ? -1 : 1;
	return order ? order : (int)a->numbers[1] - (int)b->numbers[1];
}

static void sort_rows(row_list *rows)
{
	if (rows->count)
		qsort(rows->items, rows->count, sizeof *rows->items, by_key);
}

static uint32_t put_rows(struct encoder *encoder, row_list *rows, size_t numbers)
{
	sort_rows(rows);
	uint32_t list = reserve_numbers(encoder, 1 + rows->count * (1 + numbers));
	size_t at = 0;
	set(encoder, list, at++, rows->count);
	vector_each (row, rows) {
		set(encoder, list, at++, put_string(encoder, row->key));
		for (size_t i = 0; i < numbers; i++)
			set(encoder, list, at++, row->numbers[i]);
	}
	return list;
}

static void list_values(const struct mime_type *type, const char *element, const char *attribute,
			string_list *values)
{
	vector_each (child, &type->element.children)
		if (xml_is(*child, element) && xml_attribute(*child, attribute))
			string_list_add_once(values, xml_attribute(*child, attribute));
}

static uint32_t put_aliases(struct encoder *encoder)
{
	cleanup_vector row_list rows = { 0 };
	vector_each (type, encoder->types) {
		cleanup_vector string_list aliases = { 0 };
		list_values(*type, "alias", "type", &aliases);
		vector_each (alias, &aliases)
			vector_push(&rows,
				    (struct row){ *alias, { put_string(encoder, (*type)->name) } });
	}
	return put_rows(encoder, &rows, 1);
}

static uint32_t put_parents(struct encoder *encoder)
{
	cleanup_vector row_list rows = { 0 };
	vector_each (type, encoder->types) {
		cleanup_vector string_list parents = { 0 };
		list_values(*type, "sub-class-of", "type", &parents);
		if (parents.count == 0)
			continue;
		uint32_t list = reserve_numbers(encoder, 1 + parents.count);
		set(encoder, list, 0, parents.count);
		for (size_t i = 0; i < parents.count; i++)
			set(encoder, list, 1 + i, put_string(encoder, parents.items[i]));
		vector_push(&rows, (struct row){ (*type)->name, { list } });
	}
	return put_rows(encoder, &rows, 1);
}

static uint32_t put_icons(struct encoder *encoder, const char *element)
{
	cleanup_vector row_list rows = { 0 };
	vector_each (type, encoder->types) {
		cleanup_vector string_list icons = { 0 };
		list_values(*type, element, "name", &icons);
		if (icons.count)
			vector_push(&rows,
				    (struct row){ (*type)->name,
						  { put_string(encoder, *vector_last(&icons)) } });
	}
	return put_rows(encoder, &rows, 1);
}

/* Patterns for names */

/* A suffix's key is its characters in reverse, so that sorted keys are in the order of the tree. */
static void note_pattern(struct encoder *encoder, const struct mime_type *type,
			 const struct element *glob, row_list *lists)
{
	const char *given = xml_attribute(glob, "pattern") ?: "";
	if (!*given || strlen(given) > LONGEST_PATTERN)
		return;
	bool is_sensitive = text_equal(xml_attribute(glob, "case-sensitive") ?: "", "true");
	cleanup_free char *pattern = is_sensitive ? g_strdup(given) : g_utf8_strdown(given, -1);
	enum list list = GLOBS;
	if (!strpbrk(pattern, "*?["))
		list = LITERALS;
	else if (pattern[0] == '*' && pattern[1] && !strpbrk(pattern + 1, "*?["))
		list = SUFFIXES;
	cleanup_free char *reversed = list == SUFFIXES ? g_utf8_strreverse(pattern + 1, -1) : NULL;
	uint32_t weight = number_in(glob, "weight", USUAL_WEIGHT) & 0xff;
	vector_push(&lists[list], (struct row){ pool_copy(&encoder->pool, reversed ?: pattern),
						{ put_string(encoder, type->name),
						  weight | (is_sensitive ? CASE_SENSITIVE : 0) } });
}

/* How many rows, from the first on, belong under one node. A key that ends is a leaf of its own. */
static size_t count_alike(const struct row *rows, size_t count, size_t shared)
{
	gunichar character = g_utf8_get_char(rows->key + shared);
	size_t alike = 1;
	while (character && alike < count && g_utf8_get_char(rows[alike].key + shared) == character)
		alike++;
	return alike;
}

/* Writes the nodes for rows whose keys share their first bytes. The number of nodes and their
 * offset go to `where`. */
static void put_nodes(struct encoder *encoder, uint32_t where, const struct row *rows, size_t count,
		      size_t shared)
{
	size_t nodes = 0;
	for (size_t i = 0; i < count; i += count_alike(rows + i, count - i, shared))
		nodes++;
	uint32_t node = reserve_numbers(encoder, 3 * nodes);
	set(encoder, where, 0, nodes);
	set(encoder, where, 1, node);
	for (size_t i = 0, alike; i < count; i += alike, node += 3 * 4) {
		const char *rest = rows[i].key + shared;
		alike = count_alike(rows + i, count - i, shared);
		set(encoder, node, 0, g_utf8_get_char(rest));
		if (*rest) {
			put_nodes(encoder, node + 4, rows + i, alike,
				  (size_t)(g_utf8_next_char(rest) - rows[i].key));
		} else {
			set(encoder, node, 1, rows[i].numbers[0]);
			set(encoder, node, 2, rows[i].numbers[1]);
		}
	}
}

static void put_patterns(struct encoder *encoder, uint32_t *offsets)
{
	row_list lists[LIST_COUNT] = { 0 };
	vector_each (type, encoder->types)
		vector_each (child, &(*type)->element.children)
			if (xml_is(*child, "glob"))
				note_pattern(encoder, *type, *child, lists);
	offsets[LITERALS] = put_rows(encoder, &lists[LITERALS], 2);
	offsets[GLOBS] = put_rows(encoder, &lists[GLOBS], 2);
	sort_rows(&lists[SUFFIXES]);
	offsets[SUFFIXES] = reserve_numbers(encoder, 2);
	put_nodes(encoder, offsets[SUFFIXES], lists[SUFFIXES].items, lists[SUFFIXES].count, 0);
	for (size_t i = 0; i < COUNT(lists); i++)
		free(lists[i].items);
}

/* Rules for contents */

/* Reads up to `most` digits. */
static uint8_t read_digits(const char **at, int base, int most)
{
	int value = 0;
	for (int digit; most-- && (digit = g_ascii_xdigit_value(**at)) >= 0 && digit < base; ++*at)
		value = value * base + digit;
	return (uint8_t)value;
}

static void decode_string(const char *at, byte_buffer *bytes)
{
	static const char letters[] = "nrtbfv", controls[] = "\n\r\t\b\f\v";
	while (*at) {
		if (*at != '\\' || !at[1]) {
			vector_push(bytes, (uint8_t)*at++);
		} else if (at[1] == 'x') {
			at += 2;
			vector_push(bytes, read_digits(&at, 16, 2));
		} else if (at[1] >= '0' && at[1] <= '7') {
			at++;
			vector_push(bytes, read_digits(&at, 8, 3));
		} else {
			const char *letter = strchr(letters, at[1]);
			vector_push(bytes, (uint8_t)(letter ? controls[letter - letters] : at[1]));
			at += 2;
		}
	}
}

/* The type is "byte", or such as "big16". Every host of holdall's is little-endian. */
static void decode_number(const char *text, const char *type, byte_buffer *bytes)
{
	unsigned long value = strtoul(text, NULL, 0);
	int size = 1;
	if (strstr(type, "16") || strstr(type, "32"))
		size = strstr(type, "16") ? 2 : 4;
	for (int i = 0; i < size; i++)
		vector_push(bytes,
			    (uint8_t)(value >> 8 * (text_after(type, "big") ? size - 1 - i : i)));
}

static void put_matches(struct encoder *encoder, uint32_t where, const struct element *parent);

static void put_match(struct encoder *encoder, uint32_t record, const struct element *match)
{
	const char *type = xml_attribute(match, "type") ?: "",
		   *mask_text = xml_attribute(match, "mask");
	cleanup_vector byte_buffer value = { 0 }, mask = { 0 };
	if (text_equal(type, "string")) {
		decode_string(xml_attribute(match, "value") ?: "", &value);
		const char *digits = text_after(mask_text ?: "", "0x");
		while (digits && mask.count < value.count)
			vector_push(&mask, read_digits(&digits, 16, 2));
	} else {
		decode_number(xml_attribute(match, "value") ?: "", type, &value);
		if (mask_text)
			decode_number(mask_text, type, &mask);
	}
	/* The offset is a number, or a range such as 0:256. */
	uint32_t start = number_in(match, "offset", 0);
	const char *colon = strchr(xml_attribute(match, "offset") ?: "", ':');
	uint32_t length = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) - start + 1 : 1;
	encoder->magic_extent = MAX(encoder->magic_extent, start + length + (uint32_t)value.count);

	set(encoder, record, 0, start);
	set(encoder, record, 1, length);
	set(encoder, record, 2, 1); /* the size of a word: no bytes are to be swapped */
	set(encoder, record, 3, value.count);
	set(encoder, record, 4, put_bytes(encoder, value.items, value.count));
	set(encoder, record, 5, mask.count ? put_bytes(encoder, mask.items, mask.count) : 0);
	put_matches(encoder, record + 6 * 4, match);
}

/* Their number and their offset go to `where`. */
static void put_matches(struct encoder *encoder, uint32_t where, const struct element *parent)
{
	uint32_t record = reserve_numbers(encoder, 8 * parent->children.count);
	set(encoder, where, 0, parent->children.count);
	set(encoder, where, 1, record);
	vector_each (match, &parent->children) {
		put_match(encoder, record, *match);
		record += 8 * 4;
	}
}

static uint32_t put_magic(struct encoder *encoder)
{
	struct rule {
		const char *type;
		const struct element *magic;
		uint32_t priority;
	};
	cleanup_vector VECTOR(struct rule) rules = { 0 };
	vector_each (type, encoder->types)
		vector_each (child, &(*type)->element.children)
			if (xml_is(*child, "magic"))
				vector_push(&rules, (struct rule){ (*type)->name, *child,
								   MIN(number_in(*child, "priority",
										 USUAL_WEIGHT),
								       100) });
	uint32_t list = reserve_numbers(encoder, 3);
	uint32_t record = reserve_numbers(encoder, 4 * rules.count);
	set(encoder, list, 0, rules.count);
	set(encoder, list, 2, record);
	/* The first rule that matches wins. */
	for (uint32_t priority = 101; priority-- > 0;)
		vector_each (rule, &rules) {
			if (rule->priority != priority)
				continue;
			set(encoder, record, 0, priority);
			set(encoder, record, 1, put_string(encoder, rule->type));
			put_matches(encoder, record + 2 * 4, rule->magic);
			record += 4 * 4;
		}
	set(encoder, list, 1, encoder->magic_extent);
	return list;
}

void mime_cache_encode(const mime_type_list *types, byte_buffer *out)
{
	struct encoder encoder = { .types = types, .out = out };
	uint32_t header = reserve_numbers(&encoder, 1 + LIST_COUNT);
	uint32_t offsets[LIST_COUNT];
	offsets[ALIASES] = put_aliases(&encoder);
	offsets[PARENTS] = put_parents(&encoder);
	put_patterns(&encoder, offsets);
	offsets[MAGIC] = put_magic(&encoder);
	/* Neither GLib nor Qt reads the XML namespaces, so that list is empty. */
	offsets[NAMESPACES] = reserve_numbers(&encoder, 1);
	offsets[ICONS] = put_icons(&encoder, "icon");
	offsets[GENERIC_ICONS] = put_icons(&encoder, "generic-icon");

	set(&encoder, header, 0, VERSION);
	for (size_t i = 0; i < LIST_COUNT; i++)
		set(&encoder, header, 1 + i, offsets[i]);
	table_free(&encoder.strings);
	pool_free(&encoder.pool);
}
