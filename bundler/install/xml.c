#include "bundler/install/xml.h"

#include "common/base/text.h"
#include "common/base/warnings.h"

#include <glib.h>

enum { LONGEST_FILE = 64 << 20, DEEPEST_ELEMENT = 64 };

static const struct element nothing = { .name = "", .text = "" };

struct builder {
	struct pool *pool;
	VECTOR(struct element *) open; /* the first stands for the file */
};

static struct element *new_element(struct pool *pool, const char *name)
{
	struct element *element = pool_new(pool, struct element);
	*element = (struct element){ .name = pool_copy(pool, name), .text = "" };
	pool_adopt(pool, &element->attributes);
	pool_adopt(pool, &element->children);
	return element;
}

static void start_element(GMarkupParseContext *parser, const char *name, const char **names,
			  const char **values, void *context, GError **error)
{
	struct builder *builder = context;
	if (builder->open.count > DEEPEST_ELEMENT)
		g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
				    "its elements are nested too deeply");
	struct element *element = new_element(builder->pool, name);
	for (; *names; names++, values++) {
		vector_push(&element->attributes, pool_copy(builder->pool, *names));
		vector_push(&element->attributes, pool_copy(builder->pool, *values));
	}
	struct element *parent = *vector_last(&builder->open);
	vector_push(&parent->children, element);
	vector_push(&builder->open, element);
}

static void end_element(GMarkupParseContext *parser, const char *name, void *context,
			GError **error)
{
	struct builder *builder = context;
	builder->open.count--;
}

static void add_text(GMarkupParseContext *parser, const char *text, gsize length, void *context,
		     GError **error)
{
	struct builder *builder = context;
	struct element *element = *vector_last(&builder->open);
	/* Between elements there is only white space. */
	if (element->children.count == 0)
		element->text =
			pool_format(builder->pool, "%s%.*s", element->text, (int)length, text);
}

const struct element *xml_read(const struct source_path *path, struct pool *pool)
{
	static const GMarkupParser callbacks = { .start_element = start_element,
						 .end_element = end_element,
						 .text = add_text };
	cleanup_free char *text = source_read(path, LONGEST_FILE, NULL);
	struct builder builder = { .pool = pool };
	struct element *file = new_element(pool, "");
	vector_push(&builder.open, file);

	GMarkupParseContext *parser = g_markup_parse_context_new(
		&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, &builder, NULL);
	cleanup(g_clear_error) GError *error = NULL;
	const char *start = text ? text_without_bom(text) : "";
	bool is_read = g_markup_parse_context_parse(parser, start, -1, &error) &&
		       g_markup_parse_context_end_parse(parser, &error);
	g_markup_parse_context_free(parser);
	free(builder.open.items);
	if (!is_read)
		warn("bad-package-file", NO_CURE, "skipping %s: %s", path->text, error->message);
	return is_read && file->children.count ? file->children.items[0] : &nothing;
}

const char *xml_attribute(const struct element *element, const char *name)
{
	for (size_t i = 0; i < element->attributes.count; i += 2)
		if (text_equal(element->attributes.items[i], name))
			return element->attributes.items[i + 1];
	return NULL;
}

const struct element *xml_child(const struct element *element, const char *name)
{
	vector_each (child, &element->children)
		if (xml_is(*child, name))
			return *child;
	return &nothing;
}

bool xml_is(const struct element *element, const char *name)
{
	return text_equal(element->name, name);
}
