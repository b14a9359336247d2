#include "bundler/base/ini.h"

#include <ini.h>
#include <string.h>

enum { MAX_LINE = 64 * 1024 };

struct ini_reading {
	FILE *file;
	int line;
	ini_visitor *visit;
	void *context;
	struct error *err;
	bool failed;
};

static char *read_line(char *text, int size, void *context)
{
	struct ini_reading *reading = context;
	if (!fgets(text, size, reading->file))
		return NULL;
	reading->line++;
	if (strchr(text, '\n'))
		return text;
	const char *carriage_return = strchr(text, '\r');
	if (carriage_return && carriage_return[1])
		error_set(reading->err, cure("save the file with Unix or Windows line endings"),
			  "its lines end in a carriage return with no line feed");
	else if (!feof(reading->file))
		error_set(reading->err, cure("save the file as UTF-8"),
			  "the line is not text, or longer than %d bytes", MAX_LINE);
	else
		return text;
	reading->failed = true;
	return NULL;
}

static int take_pair(void *context, const char *section, const char *key, const char *value)
{
	struct ini_reading *reading = context;
	const struct ini_line line = { reading->line, section, key, value };
	reading->failed = reading->visit(reading->context, &line, reading->err) < 0;
	return !reading->failed;
}

int ini_read(FILE *file, const char *name, bool continues, ini_visitor *visit, void *context,
	     struct error *err)
{
	ini_allow_multiline = continues;
	/* A value is the user's text, semicolons and all. */
	ini_allow_inline_comments = false;
	ini_stop_on_first_error = true;
	ini_max_line = MAX_LINE;

	struct ini_reading reading = { file, 0, visit, context, err, false };
	bool is_malformed = ini_parse_stream(read_line, &reading, take_pair, &reading) != 0;
	if (ferror(file))
		return fail_errno(err, cure("specify a file"), "cannot read %s", name);
	if (is_malformed && !reading.failed)
		error_set(err, cure("start a comment with #"),
			  "expected 'key = value' or '[section]'");
	return is_malformed || reading.failed ? fail_in(err, "%s:%d", name, reading.line) : 0;
}
