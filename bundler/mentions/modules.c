/* Finds the import statements of a script, line by line. */
#include "bundler/mentions/mentions.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <fnmatch.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct line {
	const char *text; /* without its indentation */
	enum mention_form form; /* of the modules in it */
	const struct mention_sink *sink;
};

static void add_module(const struct line *line, const char *start, size_t length)
{
	if (length == 0)
		return;
	cleanup_free char *name = xstrndup(start, length);
	/* Perl's A::B lies at A/B. */
	for (char *colons; (colons = strstr(name, "::"));) {
		colons[0] = '/';
		memmove(colons + 1, colons + 2, strlen(colons + 2) + 1);
	}
	line->sink->add(line->sink->context, MENTION_MODULE, line->form, name);
}

/* "import a.b as c, d" gives a and d; "from a.b import c" gives a. */
static void read_python(const struct line *line)
{
	const char *rest = text_after(line->text, "from ");
	if (rest && strstr(rest, " import"))
		add_module(line, rest, strspn(rest, NAME_CHARACTERS));
	rest = text_after(line->text, "import ");
	while (rest) {
		rest += strspn(rest, " ");
		add_module(line, rest, strspn(rest, NAME_CHARACTERS));
		rest += strcspn(rest, ",#;");
		rest = *rest == ',' ? rest + 1 : NULL;
	}
}

static void read_perl(const struct line *line)
{
	const char *rest = text_after(line->text, "use ") ?: text_after(line->text, "require ");
	if (rest)
		add_module(line, rest, strspn(rest, NAME_CHARACTERS ":"));
}

/* Ruby's and Lua's require 'a', and Node's require('a') and from 'a'. */
static void read_quoted(const struct line *line)
{
	static const char *const keywords[] = { "require", " from", "import" };
	for (size_t i = 0; i < COUNT(keywords); i++) {
		for (const char *rest = line->text; (rest = strstr(rest, keywords[i]));) {
			rest += strlen(keywords[i]);
			rest += strspn(rest, " (");
			if (*rest == '\'' || *rest == '"')
				add_module(line, rest + 1, strcspn(rest + 1, "'\""));
		}
	}
}

static const struct language {
	const char *interpreter;
	void (*read)(const struct line *line);
	/* Patterns for a line that imports whenever the script runs. */
	const char *sure_imports[3];
	/* After one of these, the lines up to the next are a string. */
	const char *long_quotes[3];
} languages[] = {
	{ "python*", read_python, { "import *", "from * import*" }, { "\"\"\"", "'''" } },
	{ "pypy*", read_python, { "import *", "from * import*" }, { "\"\"\"", "'''" } },
	{ "perl*", read_perl, { "use [A-Z]*;*" }, { NULL } },
	{ "ruby*", read_quoted, { "require ['\"]*" }, { "=begin", "=end" } },
	{ "lua*", read_quoted, { NULL }, { NULL } },
	{ "node*", read_quoted, { NULL }, { NULL } },
};

static void read_lines(const struct language *language, char *rest, const struct mention_sink *sink)
{
	bool is_quoted = false, is_over = false;
	while (rest) {
		const char *whole = strsep(&rest, "\n");
		struct line line = { whole + strspn(whole, " \t"), FORM_STRING, sink };
		if (*line.text == '#')
			continue;
		/* What follows may be data, or Perl's manual with its examples. */
		is_over |= text_after(whole, "__END__") || text_after(whole, "=head");
		if (!is_quoted && !is_over && path_matches_any(whole, language->sure_imports))
			line.form = FORM_COMMAND;
		language->read(&line);
		for (const char *const *quote = language->long_quotes; *quote; quote++)
			for (const char *at = whole; (at = strstr(at, *quote));
			     at += strlen(*quote))
				is_quoted = !is_quoted;
	}
}

void mentions_of_modules(struct cursor bytes, const char *interpreter,
			 const struct mention_sink *sink)
{
	for (size_t i = 0; i < COUNT(languages) && bytes.left; i++) {
		if (fnmatch(languages[i].interpreter, interpreter, 0) != 0)
			continue;
		cleanup_free char *text = xstrndup((const char *)bytes.at, bytes.left);
		read_lines(&languages[i], text, sink);
	}
}

const char *language_of_module(const char *name)
{
	static const struct {
		const char *pattern, *interpreter;
	} endings[] = {
		{ "*.py", "python" }, { "*.pm", "perl" }, { "*.rb", "ruby" },
		{ "*.lua", "lua" },   { "*.js", "node" }, { "*.[cm]js", "node" },
	};
	for (size_t i = 0; i < COUNT(endings); i++)
		if (fnmatch(endings[i].pattern, name, 0) == 0)
			return endings[i].interpreter;
	return "";
}
