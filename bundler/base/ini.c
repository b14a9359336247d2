#include "bundler/base/ini.h"

#include "common/base/text.h"

#include <glib.h>
#include <string.h>

enum { MAX_LINE = 64 * 1024 };

struct ini_reading {
	bool continues;
	ini_visitor *visit;
	void *context;
	struct ini_line line; /* its key is null at the start of a section */
	struct pool pool;
};

/* Only the last line may have no line feed. */
static int check_line_end(const char *text, FILE *file, struct error *err)
{
	if (strchr(text, '\n'))
		return 0;
	const char *carriage_return = strchr(text, '\r');
	if (carriage_return && carriage_return[1])
		return fail(err, cure("save the file with Unix or Windows line endings"),
			    "its lines end in a carriage return with no line feed");
	if (!feof(file))
		return fail(err, cure("save the file as UTF-8"),
			    "the line is not text, or longer than %d bytes", MAX_LINE);
	return 0;
}

static int read_line(struct ini_reading *reading, char *text, struct error *err)
{
	struct ini_line *line = &reading->line;
	bool is_indented = g_ascii_isspace(*text);
	g_strstrip(text);
	if (!*text || *text == '#' || *text == ';')
		return 0;
	if (is_indented && reading->continues && line->key) {
		line->value = text;
		return reading->visit(reading->context, line, err);
	}

	char *end = strpbrk(text, *text == '[' ? "]" : "=:");
	if (!end)
		return fail(err, cure("start a comment with #"),
			    "expected 'key = value' or '[section]'");
	*end = '\0';
	if (*text == '[') {
		line->section = pool_copy(&reading->pool, text + 1);
		line->key = NULL;
		return 0;
	}
	line->key = pool_copy(&reading->pool, g_strchomp(text));
	line->value = g_strchug(end + 1);
	return reading->visit(reading->context, line, err);
}

int ini_read(FILE *file, const char *name, bool continues, ini_visitor *visit, void *context,
	     struct error *err)
{
	struct ini_reading reading = { continues, visit, context, .line.section = "" };
	cleanup_free char *buffer = xcalloc(MAX_LINE, 1);
	int result = 0;
	while (result == 0 && fgets(buffer, MAX_LINE, file)) {
		reading.line.number++;
		char *text = reading.line.number == 1 ? (char *)text_without_bom(buffer) : buffer;
		if (check_line_end(text, file, err) < 0 || read_line(&reading, text, err) < 0)
			result = fail_in(err, "%s:%d", name, reading.line.number);
	}
	if (ferror(file))
		result = fail_errno(err, cure("specify a file"), "cannot read %s", name);
	pool_free(&reading.pool);
	return result;
}
