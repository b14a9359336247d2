#include "bundler/rules/draft.h"

#include "bundler/request/typing.h"
#include "bundler/rules/keys.h"
#include "common/base/text.h"

#include <string.h>

#define BLANKS " \t"

/* Lines */

/* An indented "key = value" would become words of the key before it. */
static bool starts_with_key(const char *value)
{
	size_t length = strcspn(value, BLANKS "=");
	cleanup_free char *name = xstrndup(value, length);
	const char *rest = value + length;
	return rule_key_named(name) != RULE_KEY_COUNT && rest[strspn(rest, BLANKS)] == '=';
}

static int fail_on_key(const char *name, struct error *err)
{
	cleanup_free char *known = rule_key_names(0, RULE_KEY_COUNT - 1);
	error_set(err, cure("the keys are %s", known), "unknown key '%s'", name);
	if (typing_mistake_in(name) == TYPING_NO_BREAK_SPACE)
		typing_explain(TYPING_NO_BREAK_SPACE, err);
	return -1;
}

int draft_add_line(struct draft *draft, const struct ini_line *line, struct pool *pool,
		   struct error *err)
{
	enum rule_key key = rule_key_named(line->key);
	if (key == RULE_KEY_COUNT)
		return fail_on_key(line->key, err);
	if (starts_with_key(line->value))
		return fail(err, cure("start a key at the beginning of its line"),
			    "'%s' is indented, so it continues '%s'", line->value, line->key);
	vector_push(&draft->lines, (struct draft_line){ .number = line->number,
							.key = key,
							.value = pool_copy(pool, line->value) });
	return 0;
}

/* Values */

/* With one of these habits a value would be valid, and never match. */
static int check_typing(const char *value, struct error *err)
{
	enum typing_mistake mistake = typing_mistake_in(value);
	if (mistake != TYPING_NO_BREAK_SPACE && mistake != TYPING_COMMENT &&
	    mistake != TYPING_QUOTES)
		return 0;
	error_set(err, NO_CURE, "%s would never match", value);
	typing_explain(mistake, err);
	return -1;
}

static int read_expression(struct rule *rule, const char *value, struct error *err)
{
	if (rule->has_file)
		return fail(err, cure("join them with |, or start a rule of another name"),
			    "the rule already has a 'file' expression");
	int problem = regcomp(&rule->file, value, REG_EXTENDED);
	if (problem) {
		char description[200];
		regerror(problem, &rule->file, description, sizeof description);
		return fail(err,
			    cure("write an extended regular expression, such as /libz\\.so\\.1$"),
			    "%s: %s", value, description);
	}
	rule->has_file = true;
	return 0;
}

static int read_words(struct rule *rule, enum rule_key key, const char *value, struct pool *pool,
		      struct error *err)
{
	cleanup_vector string_list words = { 0 };
	pool_split(pool, value, BLANKS, &words);
	vector_each (word, &words)
		if (**word && rule_add_word(rule, key, *word, err) < 0)
			return fail_in(err, "%s", *word);
	return 0;
}

/* Takes what follows a lone ":", and every later line, as the warning. Returns what is left. */
static const char *take_warning(struct rule *rule, const char *value, struct pool *pool)
{
	if (rule->warning) {
		rule->warning = pool_format(pool, "%s %s", rule->warning, value);
		return "";
	}
	for (const char *colon = value; (colon = strchr(colon, ':')); colon++) {
		size_t blanks = strspn(colon + 1, BLANKS);
		if (blanks && (colon == value || strchr(BLANKS, colon[-1]))) {
			rule->warning = colon + 1 + blanks;
			return pool_keep(pool, xstrndup(value, (size_t)(colon - value)));
		}
	}
	return value;
}

static int read_value(struct rule *rule, const struct draft_line *line, struct pool *pool,
		      struct error *err)
{
	const char *value = line->value;
	if (line->key == RULE_EXPECT)
		value = take_warning(rule, value, pool);
	if (check_typing(value, err) < 0)
		return -1;
	if (line->key == RULE_FILE)
		return read_expression(rule, value, err);
	return read_words(rule, line->key, value, pool, err);
}

/* The whole rule */

static int blame(const struct draft *draft, const struct draft_line *line, struct error *err)
{
	return fail_in(err, "%s:%d: %s", draft->file_name, line->number, rule_key_name(line->key));
}

static int read_key(const struct draft *draft, enum rule_key key, struct rule *rule,
		    struct pool *pool, struct error *err)
{
	const struct draft_line *last = NULL;
	bool has_value = false;
	vector_each (line, &draft->lines) {
		if (line->key != key)
			continue;
		last = line;
		if (!*line->value)
			continue;
		has_value = true;
		if (read_value(rule, line, pool, err) < 0)
			return blame(draft, line, err);
	}
	if (!last)
		return 0;
	if (!has_value) {
		error_set(err, cure("give the key a value, or remove the line"),
			  "the key has no value");
		return blame(draft, last, err);
	}
	return rule_check_key(rule, key, err) < 0 ? blame(draft, last, err) : 0;
}

static int require_one_of(const struct draft *draft, const char *what, enum rule_key first,
			  enum rule_key last, struct error *err)
{
	vector_each (line, &draft->lines)
		if (line->key >= first && line->key <= last)
			return 0;
	cleanup_free char *names = rule_key_names(first, last);
	return fail(err, cure("add one of %s", names), "%s:%d: the rule [%s] has no %s",
		    draft->file_name, draft->lines.items[0].number, draft->name, what);
}

int draft_to_rule(const struct draft *draft, struct rule *rule, struct pool *pool,
		  struct error *err)
{
	rule->name = draft->name;
	rule->place = pool_format(pool, "%s:%d", draft->file_name, draft->lines.items[0].number);
	for (enum rule_key key = 0; key < RULE_KEY_COUNT; key++)
		pool_adopt(pool, &rule->words[key]);

	/* Other words refer to these two. */
	if (read_key(draft, RULE_FILE, rule, pool, err) < 0 ||
	    read_key(draft, RULE_FOLDER, rule, pool, err) < 0)
		return -1;
	for (enum rule_key key = 0; key < RULE_KEY_COUNT; key++)
		if (key != RULE_FILE && key != RULE_FOLDER &&
		    read_key(draft, key, rule, pool, err) < 0)
			return -1;

	if (require_one_of(draft, "condition", RULE_FILE, RULE_FOLDER, err) < 0)
		return -1;
	return require_one_of(draft, "action", RULE_LIBRARY, RULE_EXPECT, err);
}
