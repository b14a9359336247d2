/* What update-mime-database makes of /usr/share/mime/packages, as far as GLib and Qt read it: the
 * cache, the list of types, and a file for each type with its name in each language. */
#include "bundler/install/install.h"

#include "bundler/base/table.h"
#include "bundler/install/mime_cache.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <glib.h>
#include <string.h>

#define FOLDER "/usr/share/mime"

/* Such as "image/png". It becomes a path. */
static bool is_type_name(const char *name)
{
	const char *slash = strchr(name, '/');
	return slash && slash[1] && !strchr(slash + 1, '/') && g_ascii_isalnum(name[0]) &&
	       !text_after(name, "packages/") && !text_after(name, "types/") &&
	       strcspn(name, ".") > (size_t)(slash - name);
}

static void remove_children(struct element *element, const char *name)
{
	size_t kept = 0;
	vector_each (child, &element->children)
		if (!xml_is(*child, name))
			element->children.items[kept++] = *child;
	element->children.count = kept;
}

static void add_definition(const struct element *definition, struct pool *pool,
			   struct table *by_name)
{
	const char *name = xml_attribute(definition, "type") ?: "";
	if (!is_type_name(name))
		return;
	struct mime_type *type = table_get(by_name, name);
	if (!type) {
		type = pool_new(pool, struct mime_type);
		type->name = name;
		pool_adopt(pool, &type->element.children);
		table_put(by_name, name, type);
	}
	vector_each (child, &definition->children) {
		if (xml_is(*child, "glob-deleteall"))
			remove_children(&type->element, "glob");
		else if (xml_is(*child, "magic-deleteall"))
			remove_children(&type->element, "magic");
		else
			vector_push(&type->element.children, *child);
	}
}

static void release_string(GString **text)
{
	g_string_free(*text, TRUE);
}

static void append_element(GString *text, const struct element *element)
{
	g_string_append_printf(text, "<%s", element->name);
	for (size_t i = 0; i < element->attributes.count; i += 2) {
		cleanup_free char *value =
			g_markup_escape_text(element->attributes.items[i + 1], -1);
		g_string_append_printf(text, " %s=\"%s\"", element->attributes.items[i], value);
	}
	cleanup_free char *content = g_markup_escape_text(element->text, -1);
	g_string_append_printf(text, ">%s</%s>\n", content, element->name);
}

static int write_description(struct source *source, const struct mime_type *type, struct error *err)
{
	static const char *const described[] = { "comment", "glob",	    "icon", "generic-icon",
						 "alias",   "sub-class-of", NULL };
	cleanup_free char *start = g_markup_printf_escaped(
		"<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
		"<mime-type xmlns=\"http://www.freedesktop.org/standards/shared-mime-info\" "
		"type=\"%s\">\n",
		type->name);
	cleanup(release_string) GString *text = g_string_new(start);
	vector_each (child, &type->element.children)
		if (path_matches_any((*child)->name, described))
			append_element(text, *child);
	g_string_append(text, "</mime-type>\n");

	cleanup_free char *name = g_ascii_strdown(type->name, -1);
	cleanup_free char *path = xformat(FOLDER "/%s.xml", name);
	return source_write_file(source, path, text->str, text->len, err);
}

int install_mime_database(struct source *source, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup(table_free) struct table by_name = { 0 };
	cleanup_vector source_path_list files = { 0 };
	source_glob(source_at(source, FOLDER "/packages"), "*.xml", &files);
	vector_each (file, &files) {
		const struct element *top = xml_read(*file, &pool);
		vector_each (definition, &top->children)
			add_definition(*definition, &pool, &by_name);
	}
	cleanup_vector mime_type_list types = { 0 };
	table_list(&by_name, &types);

	cleanup(release_string) GString *names = g_string_new("");
	vector_each (type, &types) {
		g_string_append_printf(names, "%s\n", (*type)->name);
		if (write_description(source, *type, err) < 0)
			return -1;
	}
	cleanup_vector byte_buffer cache = { 0 };
	mime_cache_encode(&types, &cache);
	if (source_write_file(source, FOLDER "/types", names->str, names->len, err) < 0)
		return -1;
	return source_write_file(source, FOLDER "/mime.cache", cache.items, cache.count, err);
}
