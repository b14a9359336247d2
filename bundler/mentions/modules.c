/* Finds the import statements of a script, line by line. */
#include "bundler/mentions/mentions.h"

#include "common/base/text.h"

#include <fnmatch.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static void add_module(const struct mention_sink *sink, const char *start, size_t length)
{
	if (length == 0)
		return;
	cleanup_free char *name = xstrndup(start, length);
	/* Perl's A::B lies at A/B. */
	for (char *colons; (colons = strstr(name, "::"));) {
		colons[0] = '/';
		memmove(colons + 1, colons + 2, strlen(colons + 2) + 1);
	}
	sink->add(sink->context, MENTION_MODULE, FORM_STRING, name);
}

/* "import a.b as c, d" gives a and d; "from a.b import c" gives a. */
static void read_python(const char *line, const struct mention_sink *sink)
{
	const char *rest = text_after(line, "from ");
	if (rest && strstr(rest, " import"))
		add_module(sink, rest, strspn(rest, NAME_CHARACTERS));
	rest = text_after(line, "import ");
	while (rest) {
		rest += strspn(rest, " ");
		add_module(sink, rest, strspn(rest, NAME_CHARACTERS));
		rest += strcspn(rest, ",#;");
		rest = *rest == ',' ? rest + 1 : NULL;
	}
}

static void read_perl(const char *line, const struct mention_sink *sink)
{
	const char *rest = text_after(line, "use ") ?: text_after(line, "require ");
	if (rest)
		add_module(sink, rest, strspn(rest, NAME_CHARACTERS ":"));
}

/* Ruby's and Lua's require 'a', and Node's require('a') and from 'a'. */
static void read_quoted(const char *line, const struct mention_sink *sink)
{
	static const char *const keywords[] = { "require", " from", "import" };
	for (size_t i = 0; i < COUNT(keywords); i++) {
		for (const char *rest = line; (rest = strstr(rest, keywords[i]));) {
			rest += strlen(keywords[i]);
			rest += strspn(rest, " (");
			if (*rest == '\'' || *rest == '"')
				add_module(sink, rest + 1, strcspn(rest + 1, "'\""));
		}
	}
}

static const struct {
	const char *interpreter;
	void (*read)(const char *line, const struct mention_sink *sink);
} languages[] = {
	{ "python*", read_python }, { "pypy*", read_python }, { "perl*", read_perl },
	{ "ruby*", read_quoted },   { "lua*", read_quoted },  { "node*", read_quoted },
};

void mentions_of_modules(struct cursor bytes, const char *interpreter,
			 const struct mention_sink *sink)
{
	for (size_t i = 0; i < COUNT(languages) && bytes.left; i++) {
		if (fnmatch(languages[i].interpreter, interpreter, 0) != 0)
			continue;
		cleanup_free char *text = xstrndup((const char *)bytes.at, bytes.left);
		for (char *rest = text; rest;) {
			const char *line = strsep(&rest, "\n");
			line += strspn(line, " \t");
			if (*line != '#')
				languages[i].read(line, sink);
		}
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
