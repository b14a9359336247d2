#include "bundler/install/script_commands.h"

#include "bundler/environments/shell_commands.h"
#include "bundler/environments/shell_values.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/template.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Loops and functions could otherwise take for ever. */
enum { MOST_STEPS = 20000, DEEPEST_CALL = 8, MOST_ARGUMENTS = 9 };

/* Commands from `start` up to `end`. */
struct span {
	size_t start, end;
};

struct reader {
	shell_command_list commands;
	struct shell_values values;
	struct table functions; /* each a span */
	command_visitor *visit;
	void *context;
	size_t steps;
};

/* Variables have names, so "$1" becomes "$_1". */
static const char *name_arguments(const char *script, struct pool *pool)
{
	byte_buffer text = { 0 };
	for (const char *at = script; *at; at++) {
		bool follows_dollar = (at > script && at[-1] == '$') ||
				      (at > script + 1 && at[-1] == '{' && at[-2] == '$');
		if (follows_dollar && isdigit((unsigned char)*at))
			vector_push(&text, '_');
		vector_push(&text, (uint8_t)*at);
	}
	vector_push(&text, 0);
	return pool_keep(pool, text.items);
}

static void set_variable(struct reader *reader, const char *name, const char *text)
{
	shell_variable(&reader->values, name)->value =
		pool_keep(reader->values.pool, template_escape(text));
}

/* Without the keywords and the pattern of a `case` that stand before the command. */
static string_list command_at(const struct reader *reader, size_t index)
{
	static const char *const keywords[] = { "if",	 "then",   "else",     "elif", "do", "!",
						"local", "export", "readonly", "|",    NULL };
	string_list words = reader->commands.items[index];
	while (words.count &&
	       (path_matches_any(words.items[0], keywords) ||
		(text_ends_with(words.items[0], ")") && !strpbrk(words.items[0], "(=")))) {
		words.items++;
		words.count--;
	}
	return words;
}

static void expand_words(struct reader *reader, string_list words, string_list *expanded)
{
	struct shell_values *values = &reader->values;
	vector_each (word, &words) {
		const char *text = shell_plain_text(values, shell_expand(values, *word));
		if (text && strpbrk(*word, "\"'")) {
			vector_push(expanded, text);
			continue;
		}
		cleanup_vector string_list parts = { 0 };
		pool_split(values->pool, text ?: "", " \t\n\\", &parts);
		vector_each (part, &parts)
			if (**part)
				vector_push(expanded, *part);
	}
}

/* The index of the "done" that ends a loop, or of the "}" that ends a function. */
static size_t find_end(const struct reader *reader, struct span span, bool is_loop)
{
	int depth = 0;
	for (size_t i = span.start; i < span.end; i++) {
		string_list words = command_at(reader, i);
		const char *first = words.count ? words.items[0] : "";
		if (is_loop)
			depth += text_equal(first, "for") || text_equal(first, "while") ||
				 text_equal(first, "until");
		else
			vector_each (word, &words)
				depth += text_equal(*word, "{") || text_ends_with(*word, "){");
		if (text_equal(first, is_loop ? "done" : "}") && --depth <= 0)
			return i;
	}
	return span.end;
}

static void follow(struct reader *reader, struct span span, int depth);

static void follow_loop(struct reader *reader, string_list words, struct span body, int depth)
{
	cleanup_vector string_list items = { 0 };
	expand_words(reader, (string_list){ .items = words.items + 3, .count = words.count - 3 },
		     &items);
	vector_each (item, &items) {
		set_variable(reader, words.items[1], *item);
		follow(reader, body, depth + 1);
	}
}

static void follow_call(struct reader *reader, const string_list *words, struct span body,
			int depth)
{
	struct shell_variable *arguments[MOST_ARGUMENTS + 1];
	const char *callers[MOST_ARGUMENTS + 1];
	for (size_t i = 1; i <= MOST_ARGUMENTS; i++) {
		char name[] = { '_', (char)('0' + i), '\0' };
		arguments[i] = shell_variable(&reader->values, name);
		callers[i] = arguments[i]->value;
		set_variable(reader, name, i < words->count ? words->items[i] : "");
	}
	follow(reader, body, depth + 1);
	for (size_t i = 1; i <= MOST_ARGUMENTS; i++)
		arguments[i]->value = callers[i];
}

/* Returns false if the word is no assignment. An unknown value leaves the last known one. */
static bool assign(struct reader *reader, const char *word)
{
	size_t length = shell_name_length(word);
	if (length == 0 || word[length] != '=')
		return false;
	cleanup_free char *name = xstrndup(word, length);
	const char *value = shell_expand(&reader->values, word + length + 1);
	if (value)
		shell_variable(&reader->values, name)->value = value;
	return true;
}

static void follow_simple(struct reader *reader, string_list words, int depth)
{
	while (words.count && assign(reader, words.items[0])) {
		words.items++;
		words.count--;
	}
	cleanup_vector string_list expanded = { 0 };
	expand_words(reader, words, &expanded);
	if (expanded.count == 0)
		return;
	const struct span *function = table_get(&reader->functions, expanded.items[0]);
	if (function)
		follow_call(reader, &expanded, *function, depth);
	else
		reader->visit(reader->context, &expanded);
}

/* Commands that "&&" and "||" join. */
static void follow_list(struct reader *reader, string_list words, int depth)
{
	size_t start = 0;
	for (size_t i = 0; i <= words.count; i++) {
		if (i < words.count && !text_equal(words.items[i], "&&") &&
		    !text_equal(words.items[i], "||"))
			continue;
		follow_simple(reader,
			      (string_list){ .items = words.items + start, .count = i - start },
			      depth);
		start = i + 1;
	}
}

/* The name in "name() {" or "name ()"; null if the command defines no function. */
static const char *function_name(struct reader *reader, string_list words)
{
	size_t length = shell_name_length(words.items[0]);
	const char *after = words.items[0] + length;
	if (!*after && words.count > 1)
		after = words.items[1];
	if (length == 0 || !text_after(after, "()"))
		return NULL;
	return pool_keep(reader->values.pool, xstrndup(words.items[0], length));
}

static void follow(struct reader *reader, struct span span, int depth)
{
	for (size_t i = span.start; i < span.end && depth < DEEPEST_CALL; i++) {
		string_list words = command_at(reader, i);
		if (++reader->steps > MOST_STEPS)
			return;
		if (words.count == 0)
			continue;
		const char *name = function_name(reader, words);
		bool is_loop = words.count >= 3 && text_equal(words.items[0], "for");
		if (!name && !is_loop) {
			follow_list(reader, words, depth);
			continue;
		}
		struct span *body = pool_new(reader->values.pool, struct span);
		*body = (struct span){ i + 1,
				       find_end(reader, (struct span){ i, span.end }, is_loop) };
		if (is_loop)
			follow_loop(reader, words, *body, depth);
		else
			table_put(&reader->functions, name, body);
		i = body->end;
	}
}

void script_commands_visit(const char *script, const char *package, struct pool *pool,
			   command_visitor *visit, void *context)
{
	struct reader reader = { .values = { .pool = pool }, .visit = visit, .context = context };
	shell_split(name_arguments(script, pool), pool, &reader.commands, NULL);
	set_variable(&reader, "_1", "configure");
	set_variable(&reader, "DPKG_MAINTSCRIPT_PACKAGE", package);
	follow(&reader, (struct span){ 0, reader.commands.count }, 0);
	free(reader.commands.items);
	table_free(&reader.functions);
	table_free(&reader.values.by_name);
}
