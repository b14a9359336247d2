#include "common/format/template.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

#define OPENING "${"
#define ESCAPED_OPENING "$" OPENING

enum token_kind { TOKEN_TEXT, TOKEN_KEY, TOKEN_UNCLOSED };

struct token {
	enum token_kind kind;
	const char *start;
	size_t length;
};

/* `*text` must not be empty. */
static struct token next_token(const char **text)
{
	const char *start = *text;
	if (text_after(start, ESCAPED_OPENING)) {
		*text += strlen(ESCAPED_OPENING);
		return (struct token){ .kind = TOKEN_TEXT,
				       .start = OPENING,
				       .length = strlen(OPENING) };
	}
	const char *key = text_after(start, OPENING);
	const char *end = key ? strchr(key, '}') : NULL;
	if (end) {
		*text = end + 1;
		return (struct token){ .kind = TOKEN_KEY,
				       .start = key,
				       .length = (size_t)(end - key) };
	}
	*text += 1;
	return (struct token){ .kind = key ? TOKEN_UNCLOSED : TOKEN_TEXT,
			       .start = start,
			       .length = 1 };
}

char *template_fill(const char *text, template_filler *fill, void *context)
{
	byte_buffer result = { 0 };
	while (*text) {
		struct token token = next_token(&text);
		if (token.kind == TOKEN_KEY) {
			cleanup_free char *key = xstrndup(token.start, token.length);
			fill(context, key, &text, &result);
		} else {
			byte_buffer_append(&result, token.start, token.length);
		}
	}
	byte_buffer_append(&result, "", 1);
	return (char *)result.items;
}

struct bundle_paths {
	const char *root, *bundle;
};

const char *template_variable(const char *key)
{
	const char *fallback = strstr(key, ":-");
	cleanup_free char *name = xstrndup(key, fallback ? (size_t)(fallback - key) : strlen(key));
	const char *value = getenv(name) ?: "";
	return fallback && !*value ? fallback + strlen(":-") : value;
}

static void fill_for_start(void *context, const char *key, const char **rest, byte_buffer *out)
{
	const struct bundle_paths *paths = context;
	const char *value = template_variable(key);
	if (text_equal(key, "ROOT"))
		value = paths->root;
	if (text_equal(key, "BUNDLE"))
		value = paths->bundle;
	byte_buffer_append(out, value, strlen(value));
}

char *template_expand(const char *text, const char *root, const char *bundle)
{
	return template_fill(text, fill_for_start,
			     &(struct bundle_paths){ .root = root, .bundle = bundle });
}

int template_check(const char *text, struct error *err)
{
	while (*text) {
		struct token token = next_token(&text);
		if (token.kind == TOKEN_UNCLOSED || (token.kind == TOKEN_KEY && token.length == 0))
			return fail(err, cure("write \"" ESCAPED_OPENING "\" for the literal text"),
				    "\"" OPENING "\" must be followed by a name and \"}\"");
	}
	return 0;
}

char *template_escape(const char *text)
{
	byte_buffer result = { 0 };
	for (; *text; text++) {
		if (text_after(text, OPENING))
			byte_buffer_append(&result, "$", 1);
		byte_buffer_append(&result, text, 1);
	}
	byte_buffer_append(&result, "", 1);
	return (char *)result.items;
}
