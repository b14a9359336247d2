/* gschemas.compiled, without which a program that uses GSettings aborts. It has a table for each
 * schema, and in that a tuple for each key: its default, and then what else limits it. */
#include "bundler/install/install.h"

#include "bundler/base/glib_cleanups.h"
#include "bundler/base/table.h"
#include "bundler/install/gvdb.h"
#include "bundler/install/xml.h"
#include "common/base/cursor.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

#define FOLDER "/usr/share/glib-2.0/schemas"

enum { LONGEST_OVERRIDES = 4 << 20 };

struct schema {
	const char *id;
	const struct element *element;
	const char *domain; /* of its translations, or null */
};

struct compiler {
	struct table schemas, enumerations; /* by id; the second has flags too */
	struct table overrides; /* a distribution's defaults, by "SCHEMA KEY" */
	GPtrArray *values; /* that the tables refer to */
	struct pool pool;
};

/* Reading */

static void read_definitions(struct compiler *compiler, const struct source_path *file)
{
	const struct element *list = xml_read(file, &compiler->pool);
	vector_each (child, &list->children) {
		const char *id = xml_attribute(*child, "id");
		if (!id || !*id)
			continue;
		if (!xml_is(*child, "schema")) {
			table_put(&compiler->enumerations, id, *child);
			continue;
		}
		struct schema *schema = pool_new(&compiler->pool, struct schema);
		*schema =
			(struct schema){ .id = id,
					 .element = *child,
					 .domain = xml_attribute(*child, "gettext-domain") ?:
							   xml_attribute(list, "gettext-domain") };
		table_put(&compiler->schemas, id, schema);
	}
}

/* A group for one desktop, such as [org.example:GNOME], matches no schema, and so is unused. */
static void read_overrides(struct compiler *compiler, const struct source_path *file)
{
	cleanup_free char *text = source_read(file, LONGEST_OVERRIDES, NULL);
	cleanup(release_key_file) GKeyFile *settings = g_key_file_new();
	if (!text ||
	    !g_key_file_load_from_data(settings, text, strlen(text), G_KEY_FILE_NONE, NULL))
		return;
	cleanup(release_strings) char **groups = g_key_file_get_groups(settings, NULL);
	for (char **group = groups; *group; group++) {
		cleanup(release_strings) char **keys =
			g_key_file_get_keys(settings, *group, NULL, NULL);
		for (char **key = keys; *key; key++) {
			cleanup_free char *value =
				g_key_file_get_value(settings, *group, *key, NULL);
			table_put(&compiler->overrides,
				  pool_format(&compiler->pool, "%s %s", *group, *key),
				  pool_copy(&compiler->pool, value));
		}
	}
}

/* The strings that a key may hold. Each is a number of 32 bits, a mark, the string, zeros up to a
 * multiple of four bytes, and 0xff in the last of them. */

enum { NAME_MARK = 0xff, ALIAS_MARK = 0xfe };

struct names {
	byte_buffer bytes;
	struct table places; /* each name's index among the words of 32 bits, plus 1 */
};

static void add_name(struct names *names, uint8_t mark, const char *name, uint32_t number)
{
	byte_buffer *bytes = &names->bytes;
	table_put(&names->places, name, (void *)(bytes->count / 4 + 1));
	byte_buffer_append(bytes, &number, sizeof number);
	size_t start = bytes->count;
	vector_push(bytes, mark);
	append_string(bytes, name);
	while (bytes->count % 4 != 3 || bytes->count - start < 7)
		vector_push(bytes, 0);
	vector_push(bytes, 0xff);
}

/* `choices` is an <enum>, a <flags> or a <choices>. */
static GVariant *encode_names(const struct element *choices, const struct element *aliases)
{
	struct names names = { 0 };
	vector_each (choice, &choices->children) {
		const char *nick = xml_attribute(*choice, "nick");
		const char *value = xml_attribute(*choice, "value") ?: "";
		uint32_t number = nick ? (uint32_t)g_ascii_strtoll(value, NULL, 0) : 0;
		/* A flag of no bits cannot be set. */
		if (number || !xml_is(choices, "flags"))
			add_name(&names, NAME_MARK, nick ?: value, number);
	}
	vector_each (alias, &aliases->children) {
		size_t place =
			(size_t)table_get(&names.places, xml_attribute(*alias, "target") ?: "");
		if (place)
			add_name(&names, ALIAS_MARK, xml_attribute(*alias, "value") ?: "",
				 (uint32_t)place - 1);
	}
	GVariant *array = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, names.bytes.items,
						    names.bytes.count / 4, 4);
	free(names.bytes.items);
	table_free(&names.places);
	return array;
}

/* Keys */

/* Null if the text is null, or no value of that type. */
static GVariant *parse(const char *type, const char *text)
{
	if (!text || !g_variant_type_string_is_valid(type) ||
	    !g_variant_type_is_definite((const GVariantType *)type))
		return NULL;
	return g_variant_parse((const GVariantType *)type, text, NULL, NULL, NULL);
}

static void add_translation(GVariantBuilder *tuple, const struct element *given)
{
	const char *category = xml_attribute(given, "l10n"),
		   *context = xml_attribute(given, "context");
	if (!category)
		return;
	cleanup_free char *text = g_strstrip(g_strdup(given->text));
	cleanup_free char *message =
		context ? g_strconcat(context, "\004", text, NULL) : g_strdup(text);
	g_variant_builder_add(tuple, "(y(ys))", 'l', category[0], message);
}

static void add_range(GVariantBuilder *tuple, const char *type, const struct element *range)
{
	static const char *const limits[][3] = {
		{ "y", "0", "255" },
		{ "n", "-32768", "32767" },
		{ "q", "0", "65535" },
		{ "i", "-2147483648", "2147483647" },
		{ "u", "0", "4294967295" },
		{ "x", "-9223372036854775808", "9223372036854775807" },
		{ "t", "0", "18446744073709551615" },
		{ "d", "-inf", "inf" },
	};
	for (size_t i = 0; i < COUNT(limits) && *range->name; i++) {
		if (!text_equal(type, limits[i][0]))
			continue;
		cleanup(release_variant) GVariant *least =
			parse(type, xml_attribute(range, "min") ?: limits[i][1]);
		cleanup(release_variant) GVariant *most =
			parse(type, xml_attribute(range, "max") ?: limits[i][2]);
		if (least && most)
			g_variant_builder_add(tuple, "(y(**))", 'r', least, most);
	}
}

/* Null if the key has no valid type or default. */
static GVariant *encode_key(struct compiler *compiler, const struct schema *schema,
			    const struct element *key, const char *name)
{
	const char *type = xml_attribute(key, "type") ?: "";
	const struct element *choices = xml_child(key, "choices");
	char kind = 'c';
	const char *id = xml_attribute(key, "enum") ?: xml_attribute(key, "flags");
	if (id) {
		choices = table_get(&compiler->enumerations, id);
		kind = xml_attribute(key, "enum") ? 'e' : 'f';
		type = kind == 'e' ? "s" : "as";
	}
	const struct element *given = xml_child(key, "default");
	cleanup_free char *full_name = xformat("%s %s", schema->id, name);
	cleanup(release_variant) GVariant *override =
		parse(type, table_get(&compiler->overrides, full_name));
	cleanup(release_variant) GVariant *usual = parse(type, given->text);
	if (!usual || !choices)
		return NULL;

	GVariantBuilder tuple;
	g_variant_builder_init(&tuple, G_VARIANT_TYPE_TUPLE);
	g_variant_builder_add_value(&tuple, override ?: usual);
	if (!override)
		add_translation(&tuple, given);
	if (choices->children.count)
		g_variant_builder_add(&tuple, "(y@au)", kind,
				      encode_names(choices, xml_child(key, "aliases")));
	add_range(&tuple, type, xml_child(key, "range"));
	return g_variant_builder_end(&tuple);
}

/* Schemas */

static void add_value(struct compiler *compiler, struct gvdb_table *table, const char *key,
		      GVariant *value)
{
	g_ptr_array_add(compiler->values, g_variant_ref_sink(value));
	vector_push(&table->items,
		    (struct gvdb_item){ .key = key, .value = value, .is_listed = key[0] != '.' });
}

static void add_member(struct compiler *compiler, const struct schema *schema,
		       const struct element *member, struct gvdb_table *table)
{
	const char *name = xml_attribute(member, "name"), *child = xml_attribute(member, "schema");
	if (name && xml_is(member, "child") && child && table_get(&compiler->schemas, child))
		add_value(compiler, table, pool_format(&compiler->pool, "%s/", name),
			  g_variant_new_string(child));
	if (!name || !xml_is(member, "key"))
		return;
	GVariant *value = encode_key(compiler, schema, member, name);
	if (value)
		add_value(compiler, table, name, value);
	else
		warn("bad-package-file", NO_CURE,
		     "skipping the key %s of the schema %s, which has no valid default", name,
		     schema->id);
}

static const struct gvdb_table *encode_schema(struct compiler *compiler,
					      const struct schema *schema)
{
	struct gvdb_table *table = pool_new(&compiler->pool, struct gvdb_table);
	pool_adopt(&compiler->pool, &table->items);
	const char *const properties[][2] = {
		{ ".path", xml_attribute(schema->element, "path") },
		{ ".extends", xml_attribute(schema->element, "extends") },
		{ ".list-of", xml_attribute(schema->element, "list-of") },
		{ ".gettext-domain", schema->domain },
	};
	for (size_t i = 0; i < COUNT(properties); i++)
		if (properties[i][1])
			add_value(compiler, table, properties[i][0],
				  g_variant_new_string(properties[i][1]));
	vector_each (member, &schema->element->children)
		add_member(compiler, schema, *member, table);
	return table;
}

int install_schemas(struct source *source, struct error *err)
{
	GPtrArray *values = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
	struct compiler compiler = { .values = values };
	cleanup_vector source_path_list files = { 0 };
	source_list(source_at(source, FOLDER), &files);
	vector_each (file, &files) {
		if (text_ends_with((*file)->name, ".gschema.xml") ||
		    text_ends_with((*file)->name, ".enums.xml"))
			read_definitions(&compiler, *file);
		else if (text_ends_with((*file)->name, ".gschema.override"))
			read_overrides(&compiler, *file);
	}

	cleanup_vector VECTOR(const struct schema *) schemas = { 0 };
	table_list(&compiler.schemas, &schemas);
	struct gvdb_table all = { 0 };
	vector_each (schema, &schemas)
		vector_push(&all.items,
			    (struct gvdb_item){ .key = (*schema)->id,
						.table = encode_schema(&compiler, *schema),
						.is_listed = true });
	cleanup_vector byte_buffer bytes = { 0 };
	gvdb_encode(&all, &bytes);
	free(all.items.items);
	g_ptr_array_unref(values);
	table_free(&compiler.schemas);
	table_free(&compiler.enumerations);
	table_free(&compiler.overrides);
	pool_free(&compiler.pool);
	return source_write_file(source, FOLDER "/gschemas.compiled", bytes.items, bytes.count,
				 err);
}
