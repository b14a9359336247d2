#include "bundler/environments/shell_follower.h"

#include "bundler/environments/shell_commands.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* In this order, "and" is the lower of two and "or" the higher. */
enum truth { NO, MAYBE, YES };

/* An `if`, a loop, a `case` or a function's body. */
struct block {
	enum truth runs; /* the part of it that is being read */
	enum truth is_undecided; /* whether a later branch can still be taken */
	bool is_function;
};

struct follower {
	const struct source_path *top;
	struct shell_values *values;
	VECTOR(struct block) blocks; /* the first is the script */
	bool expects_body; /* the next block is a function */
	bool is_lost;
};

static enum truth truth_of(bool fact)
{
	return fact ? YES : NO;
}

static enum truth both(enum truth a, enum truth b)
{
	return a < b ? a : b;
}

static enum truth opposite(enum truth truth)
{
	return YES - truth;
}

static string_list words_between(string_list words, size_t start, size_t end)
{
	return (string_list){ .items = words.items + start, .count = end - start };
}

static string_list words_from(string_list words, size_t start)
{
	return words_between(words, start < words.count ? start : words.count, words.count);
}

static bool is_one_of(const char *word, const char *const *choices)
{
	for (; *choices; choices++)
		if (text_equal(word, *choices))
			return true;
	return false;
}

#define starts_with(words, ...) \
	((words).count && is_one_of((words).items[0], (const char *[]){ __VA_ARGS__, NULL }))

/* Tests */

static const char *text_of(struct follower *follower, const char *word)
{
	return shell_plain_text(follower->values, shell_expand(follower->values, word));
}

static enum truth test_one(struct follower *follower, const char *operation, const char *text)
{
	if (!text)
		return MAYBE;
	if (text_equal(operation, "-n") || text_equal(operation, "-z"))
		return truth_of((*text != '\0') == text_equal(operation, "-n"));
	/* Any other file would be that of the machine where the bundle runs. */
	if (!path_under(text, follower->top->text) || fnmatch("-[defrsx]", operation, 0) != 0)
		return *text ? MAYBE : NO;
	const struct source_path *path = source_join(follower->top, text);
	if (text_equal(operation, "-d"))
		return truth_of(source_is_folder(path));
	return truth_of(text_equal(operation, "-f") ? source_is_file(path) :
						      source_real(path) != NULL);
}

static enum truth test(struct follower *follower, string_list words)
{
	if (words.count > 4)
		return MAYBE;
	if (starts_with(words, "!"))
		return opposite(test(follower, words_from(words, 1)));
	if (words.count == 1)
		return test_one(follower, "-n", text_of(follower, words.items[0]));
	if (words.count == 2)
		return test_one(follower, words.items[0], text_of(follower, words.items[1]));
	if (words.count != 3 || !starts_with(words_from(words, 1), "=", "==", "!="))
		return MAYBE;
	const char *text = text_of(follower, words.items[0]);
	const char *pattern = text_of(follower, words.items[2]);
	if (!text || !pattern)
		return MAYBE;
	return truth_of((fnmatch(pattern, text, 0) == 0) != text_equal(words.items[1], "!="));
}

/* Commands */

static void assign(struct follower *follower, const char *word, bool exports, enum truth runs)
{
	const char *start = word + (*word == '"');
	size_t length = shell_name_length(start);
	if (length == 0) {
		follower->is_lost |= exports && *word != '-';
		return;
	}
	cleanup_free char *name = xstrndup(start, length);
	struct shell_variable *variable = shell_variable(follower->values, name);
	variable->is_exported |= exports;
	if (!strchr(word, '='))
		return;
	const char *whole = runs == YES ? shell_expand(follower->values, word) : NULL;
	variable->value = whole && whole[length] == '=' ? whole + length + 1 : NULL;
}

static bool are_assignments(string_list words)
{
	vector_each (word, &words) {
		const char *after = *word + shell_name_length(*word);
		if (after == *word || !(text_after(after, "=") || text_after(after, "+=")))
			return false;
	}
	return true;
}

/* It leaves the innermost function, or else the script. */
static void follow_return(struct follower *follower, enum truth runs)
{
	for (size_t i = follower->blocks.count; i > 0; i--) {
		struct block *block = &follower->blocks.items[i - 1];
		block->runs = both(block->runs, opposite(runs));
		block->is_undecided = both(block->is_undecided, opposite(runs));
		if (block->is_function)
			return;
	}
}

/* Returns whether it succeeds. */
static enum truth follow_simple(struct follower *follower, string_list words, enum truth runs)
{
	if (runs == NO || words.count == 0)
		return MAYBE;
	string_list rest = words_from(words, 1);
	if (starts_with(words, "test", "[", "[[")) {
		rest.count -= rest.count && text_after(*vector_last(&rest), "]");
		return test(follower, rest);
	}
	if (starts_with(words, "export")) {
		vector_each (word, &rest)
			assign(follower, *word, true, runs);
	} else if (starts_with(words, "unset")) {
		vector_each (name, &rest)
			shell_variable(follower->values, *name)->value = runs == YES ? "" : NULL;
	} else if (are_assignments(words)) {
		vector_each (word, &words)
			assign(follower, *word, false, runs);
	} else if (starts_with(words, "return")) {
		follow_return(follower, runs);
	} else {
		follower->is_lost |= starts_with(words, "eval", "source", ".");
		return MAYBE;
	}
	return YES;
}

/* Commands that "&&" and "||" join. */
static enum truth follow_list(struct follower *follower, string_list words, enum truth runs)
{
	enum truth result = YES;
	bool is_or = false;
	size_t start = 0;
	for (size_t i = 0; i <= words.count; i++) {
		if (i < words.count && !starts_with(words_from(words, i), "&&", "||"))
			continue;
		enum truth is_reached = is_or ? opposite(result) : result;
		enum truth next = follow_simple(follower, words_between(words, start, i),
						both(runs, is_reached));
		result = is_or ? opposite(both(opposite(result), opposite(next))) :
				 both(result, next);
		is_or = i < words.count && text_equal(words.items[i], "||");
		start = i + 1;
	}
	return result;
}

static void enter_branch(struct block *block, enum truth condition)
{
	block->runs = both(block->is_undecided, condition);
	block->is_undecided = both(block->is_undecided, opposite(condition));
}

static void open_block(struct follower *follower, enum truth most)
{
	enum truth runs = both(vector_last(&follower->blocks)->runs, most);
	vector_push(&follower->blocks, (struct block){ .runs = runs,
						       .is_undecided = runs,
						       .is_function = follower->expects_body });
	follower->expects_body = false;
}

/* Follows a list up to a group, as in `test || { return; }`, and returns the group's first command.
 */
static string_list follow_to_group(struct follower *follower, string_list words, enum truth runs)
{
	for (size_t i = 0; i + 1 < words.count; i++) {
		if (!starts_with(words_from(words, i), "&&", "||") ||
		    !text_equal(words.items[i + 1], "{"))
			continue;
		enum truth result = follow_list(follower, words_between(words, 0, i), runs);
		open_block(follower, text_equal(words.items[i], "||") ? opposite(result) : result);
		return words_from(words, i + 2);
	}
	follow_list(follower, words, runs);
	return (string_list){ 0 };
}

/* A function's name, or a pattern of a `case`. */
static bool is_label(const char *word)
{
	return text_ends_with(word, ")") && !strchr(word, '=');
}

/* Acts on the keyword at the start of a command, and returns what is left of the command. */
static string_list follow_keyword(struct follower *follower, string_list words)
{
	const string_list nothing = { 0 };
	string_list rest = words_from(words, 1);
	if (starts_with(words, "if"))
		open_block(follower, YES);
	struct block *block = vector_last(&follower->blocks);

	if (starts_with(words, "if", "elif")) {
		enter_branch(block, follow_list(follower, rest, block->is_undecided));
		return nothing;
	}
	if (starts_with(words, "for", "while", "until", "case")) {
		open_block(follower, MAYBE);
		if (starts_with(words, "for") && rest.count)
			shell_variable(follower->values, rest.items[0])->value = NULL;
		return nothing;
	}
	if (starts_with(words, "function") || text_ends_with(words.items[0], "(){") ||
	    (is_label(words.items[0]) && text_ends_with(words.items[0], "()")))
		follower->expects_body = true;
	if (starts_with(words, "else"))
		enter_branch(block, YES);
	else if (starts_with(words, "{") || text_ends_with(words.items[0], "(){"))
		open_block(follower, MAYBE);
	else if (starts_with(words, "fi", "done", "esac", "}"))
		follower->blocks.count -= follower->blocks.count > 1;
	else if (starts_with(words, "function"))
		return words_from(words,
				  rest.count && text_ends_with(rest.items[0], "(){") ? 1 : 2);
	else if (!starts_with(words, "then", "do") && !is_label(words.items[0]) &&
		 !starts_with(rest, "()", "(){"))
		return follow_to_group(follower, words, block->runs);
	return rest;
}

/* Only a run could tell whether a here-document is printed or executed. Most are printed, so it
 * does not spoil a value that the script itself exports. */
static void follow_document(struct follower *follower, const char *text)
{
	cleanup_vector shell_command_list commands = { 0 };
	shell_split(text, follower->values->pool, &commands, NULL);
	vector_each (command, &commands) {
		if (!starts_with(*command, "export"))
			continue;
		vector_each (word, command) {
			cleanup_free char *name = xstrndup(*word, shell_name_length(*word));
			if (*name && strchr(*word, '=') &&
			    !shell_variable(follower->values, name)->is_exported)
				assign(follower, *word, true, MAYBE);
		}
	}
}

bool shell_follow(const char *text, const struct source_path *top, struct shell_values *values)
{
	cleanup_vector shell_command_list commands = { 0 };
	cleanup_vector string_list documents = { 0 };
	shell_split(text, values->pool, &commands, &documents);
	struct follower follower = { .top = top, .values = values };
	vector_push(&follower.blocks, (struct block){ .runs = YES });
	vector_each (command, &commands)
		for (string_list words = *command; words.count;)
			words = follow_keyword(&follower, words);
	vector_each (document, &documents)
		follow_document(&follower, *document);
	free(follower.blocks.items);
	return !follower.is_lost;
}
