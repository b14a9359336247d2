/* Finds the words of a shell script that stand where a command does. It knows just enough of the
 * grammar to pass over comments, quoted text, here-documents and the patterns of `case`. */
#include "bundler/mentions/mentions.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { DEEPEST_SUBSTITUTION = 64, END = -1 };

/* A command comes after each keyword and starter. A starter is a program itself. */
static const char *const keywords[] = { "if",	 "then", "else", "elif", "do",	    "while",
					"until", "!",	 "{",	 "exec", "command", "time",
					"eval",	 "type", "hash", NULL };
static const char *const starters[] = { "env",	  "xargs",  "nice",  "nohup", "timeout",
					"stdbuf", "setsid", "which", NULL };
/* These have a program of the same name, which the shell does not use. */
static const char *const built_in[] = { "echo",	 "printf", "test", "[[]", "true",
					"false", "kill",   "pwd",  NULL };

struct shell_script {
	const char *at, *end;
	const struct mention_sink *sink;
	int depth;
	char document_end[NAME_MAX + 1]; /* of a here-document that starts on the next line */
};

/* A word without its quotes. */
struct word {
	char text[PATH_MAX];
	size_t length;
	bool has_expansion;
};

static int peek(const struct shell_script *script)
{
	return script->at < script->end ? (unsigned char)*script->at : END;
}

static int take(struct shell_script *script)
{
	return script->at < script->end ? (unsigned char)*script->at++ : END;
}

static bool take_if(struct shell_script *script, int character)
{
	return peek(script) == character && take(script) != END;
}

static void skip_to(struct shell_script *script, int character)
{
	while (peek(script) != END && peek(script) != character)
		script->at++;
}

static void append(struct word *word, int character)
{
	if (character != END && word->length + 1 < sizeof word->text)
		word->text[word->length++] = (char)character;
	word->text[word->length] = '\0';
}

static void read_commands(struct shell_script *script, int closer);

/* After a "$". Of "${PAGER:-less}", the default is the word's text. */
static void read_expansion(struct shell_script *script, struct word *word)
{
	if (take_if(script, '(')) {
		word->has_expansion = true;
		read_commands(script, ')');
		return;
	}
	bool has_braces = take_if(script, '{');
	while (isalnum(peek(script)) || peek(script) == '_')
		script->at++;
	take_if(script, has_braces ? ':' : '#');
	bool has_default = has_braces && (take_if(script, '-') || take_if(script, '='));
	if (!has_default)
		word->has_expansion = true;
	while (has_braces && peek(script) != END && peek(script) != '\n' && !take_if(script, '}'))
		append(word, take(script));
}

static bool ends_word(int character, int closer)
{
	return character == closer || isspace(character) || strchr(";&|()<>", character);
}

static void read_word(struct shell_script *script, int closer, struct word *word)
{
	word->length = 0;
	word->text[0] = '\0';
	word->has_expansion = false;
	bool is_in_quotes = false;
	while (peek(script) != END && (is_in_quotes || !ends_word(peek(script), closer))) {
		int character = take(script);
		if (character == '"') {
			is_in_quotes = !is_in_quotes;
		} else if (character == '\'' && !is_in_quotes) {
			while (peek(script) != END && !take_if(script, '\''))
				append(word, take(script));
		} else if (character == '\\') {
			if (!take_if(script, '\n'))
				append(word, take(script));
		} else if (character == '$') {
			read_expansion(script, word);
		} else if (character == '`') {
			word->has_expansion = true;
			read_commands(script, '`');
		} else {
			append(word, character);
		}
	}
}

static void skip_document(struct shell_script *script)
{
	size_t length = strlen(script->document_end);
	while (length && peek(script) != END) {
		while (peek(script) == '\t')
			script->at++;
		const char *line = script->at;
		skip_to(script, '\n');
		bool is_last = (size_t)(script->at - line) == length &&
			       memcmp(line, script->document_end, length) == 0;
		take(script);
		if (is_last)
			break;
	}
	script->document_end[0] = '\0';
}

/* After a "<" or ">": takes the rest of the operator, and its file. */
static void read_redirection(struct shell_script *script, int first, int closer, struct word *word)
{
	bool starts_document = first == '<' && take_if(script, '<') && !take_if(script, '<');
	while (peek(script) > 0 && strchr("<>&|- ", peek(script)))
		script->at++;
	read_word(script, closer, word);
	/* A number is the right side of a shift in arithmetic. */
	if (starts_document && !isdigit((unsigned char)word->text[0]))
		snprintf(script->document_end, sizeof script->document_end, "%.*s", NAME_MAX,
			 word->text);
}

static void add_mention(const struct shell_script *script, const struct word *word,
			const char *text, enum mention_form form)
{
	const struct mention_sink *sink = script->sink;
	const char *name = path_name(text);
	if (!*name || (name == text && (word->has_expansion || path_matches_any(name, built_in))))
		return;
	if (name == text || word->has_expansion)
		sink->add(sink->context, MENTION_NAME, form, name);
	else
		sink->add(sink->context, text[0] == '/' ? MENTION_PATH : MENTION_RELATIVE_PATH,
			  form, text);
}

/* For a word where a command may stand. Returns whether one may stand after it too. */
static bool read_command(const struct shell_script *script, const struct word *word)
{
	const char *equals = strchr(word->text, '=');
	if (equals && word->text[0] != '-') {
		/* As in SED=sed. */
		add_mention(script, word, equals + 1, FORM_STRING);
		return true;
	}
	/* These are the options and numbers of a starter, as in "timeout -k 1 5 curl". */
	if (word->text[0] == '-' || isdigit((unsigned char)word->text[0]) ||
	    path_matches_any(word->text, keywords))
		return true;
	add_mention(script, word, word->text, FORM_COMMAND);
	return path_matches_any(path_name(word->text), starters);
}

/* If the rest of the line starts like "start|stop)", moves to that ")", which must be unquoted. */
static bool skip_case_pattern(struct shell_script *script)
{
	int quote = 0;
	for (const char *at = script->at; at < script->end && *at && !strchr("\n$`", *at); at++) {
		if (*at == '\\' && quote != '\'' && at + 1 < script->end && at[1] != '\n') {
			at++;
		} else if (quote) {
			if (*at == quote)
				quote = 0;
		} else if (*at == '"' || *at == '\'') {
			quote = (unsigned char)*at;
		} else if (*at == ')') {
			script->at = at;
			return true;
		} else if (*at == '(' || *at == ';' ||
			   (*at == '#' && isblank((unsigned char)at[-1]))) {
			return false;
		}
	}
	return false;
}

static void read_commands(struct shell_script *script, int closer)
{
	if (++script->depth > DEEPEST_SUBSTITUTION)
		script->at = script->end;
	cleanup_free struct word *word = xmalloc(sizeof *word);
	bool expects_command = true;
	for (int next; (next = peek(script)) != END && !take_if(script, closer);) {
		if (next == '#') {
			skip_to(script, '\n');
		} else if (next == '<' || next == '>') {
			read_redirection(script, take(script), closer, word);
		} else if (take_if(script, '(')) {
			read_commands(script, ')');
			expects_command = true;
		} else if (ends_word(next, closer)) {
			if (take(script) == '\n')
				skip_document(script);
			if (!isblank(next))
				expects_command = true;
		} else if (expects_command && closer == END && skip_case_pattern(script)) {
			take(script);
		} else {
			read_word(script, closer, word);
			if (expects_command && (word->length || word->has_expansion))
				expects_command = read_command(script, word);
		}
	}
	script->depth--;
}

void mentions_in_shell_script(struct cursor bytes, const struct mention_sink *sink)
{
	if (bytes.left == 0)
		return;
	struct shell_script script = { .at = (const char *)bytes.at,
				       .end = (const char *)bytes.at + bytes.left,
				       .sink = sink };
	read_commands(&script, END);
}

bool is_shell_name(const char *name)
{
	static const char *const shells[] = { "sh",  "dash", "bash", "ash",
					      "ksh", "mksh", "zsh",  NULL };
	return path_matches_any(name, shells);
}
