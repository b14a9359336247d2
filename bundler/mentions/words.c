/* Cuts strings and text into words, and says of each what it looks like. */
#include "bundler/mentions/mentions.h"

#include "common/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum {
	/* A linker stores "bzip2" as the end of "lbzip2". Shorter ends would match by chance. */
	SHORTEST_TAIL = 4,
	LONGEST_WITH_TAILS = 24,
};

struct span {
	const char *start, *end;
};

static bool is_word_character(char character)
{
	/* This runs for each byte of each string, so it is a table. */
	static const bool table[UCHAR_MAX + 1] = {
		['0' ... '9'] = true,	['A' ... 'Z'] = true, ['a' ... 'z'] = true,
		[0x80 ... 0xff] = true, ['/'] = true,	      ['.'] = true,
		['_'] = true,		['-'] = true,	      ['+'] = true,
		['@'] = true,
	};
	return table[(unsigned char)character];
}

static bool is_one_of(char character, const char *set)
{
	return character && strchr(set, character);
}

static bool looks_like_library(const char *name)
{
	const char *suffix = strstr(name, ".so");
	if (!suffix || suffix == name)
		return false;
	suffix += strlen(".so");
	return !*suffix || (*suffix == '.' && !suffix[strspn(suffix, ".0123456789")]);
}

static void add_name(const struct mention_sink *sink, enum mention_form form, const char *name)
{
	if (*name)
		sink->add(sink->context, looks_like_library(name) ? MENTION_LIBRARY : MENTION_NAME,
			  form, name);
}

/* `next` is the character after the word. */
static void add_word(const struct mention_sink *sink, struct span word, char next,
		     enum mention_form form)
{
	char text[PATH_MAX];
	size_t length = (size_t)(word.end - word.start);
	if (length >= sizeof text)
		return;
	memcpy(text, word.start, length);
	text[length] = '\0';

	char *last_slash = strrchr(text, '/');
	if (!last_slash) {
		add_name(sink, form, text);
		return;
	}
	/* Of "/usr/lib/app/plugin-%s.so", only the folder is known. */
	if (is_one_of(next, "%$*?{["))
		last_slash[1] = '\0';
	sink->add(sink->context, text[0] == '/' ? MENTION_PATH : MENTION_RELATIVE_PATH, form, text);
	/* As in "$folder/helper". */
	add_name(sink, FORM_WORD, last_slash + 1);
}

/* Moves `word` to the next one before `end`. Returns false if there is none. */
static bool next_word(struct span *word, const char *end)
{
	const char *at = word->end;
	while (at < end && !is_word_character(*at))
		at++;
	word->start = at;
	while (at < end && is_word_character(*at))
		at++;
	word->end = at;
	return word->start < end;
}

/* Whether an option follows, as in "gzip -d". */
static bool starts_command_line(struct span word, const char *end)
{
	return end - word.end >= 3 && word.end[0] == ' ' && word.end[1] == '-' &&
	       word.end[2] != ' ';
}

static void add_tails(const struct mention_sink *sink, struct span word)
{
	size_t length = (size_t)(word.end - word.start);
	if (length > LONGEST_WITH_TAILS || memchr(word.start, '/', length))
		return;
	for (word.start++; word.end - word.start >= SHORTEST_TAIL; word.start++)
		sink->add(sink->context, MENTION_NAME, FORM_WORD, word.start);
}

/* The string ends with a zero byte. */
static void add_string(const struct mention_sink *sink, struct span string)
{
	for (struct span word = { .end = string.start }; next_word(&word, string.end);) {
		enum mention_form form = FORM_WORD;
		if (word.start == string.start && word.end == string.end)
			form = FORM_STRING;
		else if (word.start == string.start && starts_command_line(word, string.end))
			form = FORM_COMMAND;
		add_word(sink, word, *word.end, form);
		if (word.end == string.end)
			add_tails(sink, word);
	}
}

static bool is_text_character(char character)
{
	return (unsigned char)character >= ' ' || character == '\n' || character == '\t';
}

void mentions_in_strings(struct cursor bytes, const struct mention_sink *sink)
{
	/* Backwards from each zero byte, which leaves most of any compressed data unread. */
	const char *text = (const char *)bytes.at;
	for (size_t at = 0; at < bytes.left; at++) {
		const char *end = text[at] ? memchr(text + at, '\0', bytes.left - at) : text + at;
		if (!end)
			return;
		const char *start = end;
		while (start > text + at && is_text_character(start[-1]))
			start--;
		if (end - start >= 2)
			add_string(sink, (struct span){ .start = start, .end = end });
		at = (size_t)(end - text);
	}
}

/* ";" and "&" are there for XML's "&quot;". */
static bool is_quoted(struct span word, struct span line)
{
	if (word.start == line.start || !is_one_of(word.start[-1], "\"'`=;"))
		return false;
	return word.end == line.end || is_one_of(*word.end, "\"'`&") ||
	       starts_command_line(word, line.end);
}

/* Whether the word is the first argument of a call such as subprocess.run(["git", ... */
static bool is_started(struct span word, struct span line)
{
	static const char *const calls[] = { "run",    "call",	   "Popen", "check_output",
					     "system", "popen",	   "exec",  "execSync",
					     "spawn",  "spawnSync" };
	const char *at = word.start;
	if (at == line.start || !is_one_of(at[-1], "\"'"))
		return false;
	while (at > line.start && is_one_of(at[-1], "\"'([ "))
		at--;
	for (size_t i = 0; i < COUNT(calls); i++) {
		size_t length = strlen(calls[i]);
		if ((size_t)(at - line.start) >= length &&
		    memcmp(at - length, calls[i], length) == 0)
			return true;
	}
	return false;
}

static enum mention_form form_in_line(struct span word, struct span line)
{
	if (is_started(word, line))
		return FORM_COMMAND;
	return is_quoted(word, line) ? FORM_STRING : FORM_WORD;
}

static void add_line(const struct mention_sink *sink, struct span line)
{
	while (line.start < line.end && isspace((unsigned char)*line.start))
		line.start++;
	if (line.start < line.end && *line.start == '#')
		return;
	for (struct span word = { .end = line.start }; next_word(&word, line.end);) {
		char next = '\n';
		if (word.end < line.end)
			next = *word.end;
		add_word(sink, word, next, form_in_line(word, line));
	}
}

void mentions_in_text(struct cursor bytes, const struct mention_sink *sink)
{
	const char *text = (const char *)bytes.at;
	size_t start = 0;
	for (size_t i = 0; i <= bytes.left; i++) {
		if (i < bytes.left && text[i] != '\n')
			continue;
		if (i > start)
			add_line(sink, (struct span){ .start = text + start, .end = text + i });
		start = i + 1;
	}
}
