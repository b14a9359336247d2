#include "bundler/rules/keys.h"

#include "common/base/text.h"
#include "common/format/template.h"
#include "common/system/driver_names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const key_names[RULE_KEY_COUNT] = {
	[RULE_FILE] = "file",
	[RULE_ONLY] = "only",
	[RULE_EXISTS] = "exists",
	[RULE_IMPORTS] = "imports",
	[RULE_CONTAINS] = "contains",
	[RULE_LACKS] = "lacks",
	[RULE_FOLDER] = "folder",
	[RULE_SKIP] = "skip",
	[RULE_LIBRARY] = "library",
	[RULE_ADD] = "add",
	[RULE_FALLBACK] = "fallback",
	[RULE_HIDE] = "hide",
	[RULE_SETTING] = "setting",
	[RULE_CERTIFICATES] = "certificates",
	[RULE_PREFER_HOST] = "prefer-host",
	[RULE_LINK_ADDED_LIBRARIES] = "link-added-libraries",
	[RULE_DRIVER] = "driver",
	[RULE_ARG] = "arg",
	[RULE_EXPECT] = "expect",
};

const char *rule_key_name(enum rule_key key)
{
	return key_names[key];
}

enum rule_key rule_key_named(const char *name)
{
	enum rule_key key = 0;
	while (key < RULE_KEY_COUNT && strcasecmp(key_names[key], name) != 0)
		key++;
	return key;
}

char *rule_key_names(enum rule_key first, enum rule_key last)
{
	cleanup_vector string_list names = { 0 };
	for (enum rule_key key = first; key <= last; key++)
		vector_push(&names, key_names[key]);
	return string_list_join(&names, ", ");
}

/* Words that are filled in */

static void note_unknown_key(void *is_known, const char *key, const char **rest, byte_buffer *out)
{
	if (!text_equal(key, "LIB"))
		*(bool *)is_known = false;
}

static int check_template(const char *word, struct error *err)
{
	if (template_check(word, err) < 0)
		return -1;
	bool is_known = true;
	cleanup_free char *filled = template_fill(word, note_unknown_key, &is_known);
	if (!is_known)
		return fail(err, cure("a rule can use only ${LIB}"), "unknown ${KEY}");
	return 0;
}

static int check_group(const struct rule *rule, size_t group, struct error *err)
{
	if (!rule->has_file)
		return fail(err, cure("add 'file = EXPRESSION'"),
			    "\\%zu refers to a group of 'file', but the rule has no 'file'", group);
	if (group > rule->file.re_nsub)
		return fail(err, cure("put that part of the expression in parentheses"),
			    "the expression of 'file' has no group %zu", group);
	return 0;
}

static int check_references(const struct rule *rule, enum rule_key key, const char *word,
			    struct error *err)
{
	bool has_folder = key > RULE_FOLDER || key == RULE_CONTAINS || key == RULE_LACKS;
	has_folder = has_folder && rule->words[RULE_FOLDER].count;
	for (const char *at = word; (at = strchr(at, '\\')); at++) {
		if (isdigit((unsigned char)at[1]) &&
		    check_group(rule, (size_t)(at[1] - '0'), err) < 0)
			return -1;
		if (at[1] == 'f' && !has_folder)
			return fail(err,
				    cure("give the rule a 'folder', and use \\f in its actions"),
				    "\\f is not defined here");
	}
	return check_template(word, err);
}

static bool starts_with_reference(const char *word)
{
	return word[0] == '\\' && (isdigit((unsigned char)word[1]) || word[1] == 'f');
}

static int check_path(const struct rule *rule, enum rule_key key, const char *word,
		      struct error *err)
{
	if (word[0] != '/' && !starts_with_reference(word))
		return fail(err,
			    cure("start it with /, \\1 to \\9 or \\f, and write ? for a space"),
			    "the path is not absolute");
	return check_references(rule, key, word, err);
}

/* Words with a fixed meaning */

static int read_only(struct rule *rule, const char *word, struct error *err)
{
	enum rule_programs programs;
	if (strcasecmp(word, "with-host-libraries") == 0) {
		rule->needs_host_libraries = true;
		return 0;
	}
	if (strcasecmp(word, "static-programs") == 0)
		programs = PROGRAMS_STATIC;
	else if (strcasecmp(word, "dynamic-programs") == 0)
		programs = PROGRAMS_DYNAMIC;
	else
		return fail(err,
			    cure("choose static-programs, dynamic-programs or with-host-libraries"),
			    "invalid value");
	if (rule->programs != PROGRAMS_AND_LIBRARIES && rule->programs != programs)
		return fail(err, cure("write a rule for each"),
			    "no program is both static and dynamic");
	rule->programs = programs;
	return 0;
}

static int read_driver(struct rule *rule, const char *word, struct error *err)
{
	cleanup_vector string_list names = { 0 };
	for (uint32_t kind = 1; kind < DRIVER_ALL; kind <<= 1) {
		if (strcasecmp(word, driver_kind_name(kind)) == 0) {
			rule->drivers |= kind;
			return 0;
		}
		vector_push(&names, driver_kind_name(kind));
	}
	cleanup_free char *known = string_list_join(&names, ", ");
	return fail(err, cure("the kinds are %s", known), "unknown kind of driver");
}

static int read_setting_name(struct rule *rule, const char *word, struct error *err)
{
	static const char *const names[] = { "name-services", "ldconfig", "charsets", "locales" };
	for (size_t i = 0; i < COUNT(names); i++) {
		if (strcasecmp(word, names[i]) == 0) {
			vector_push(&rule->words[RULE_SETTING], names[i]);
			return 0;
		}
	}
	return fail(err, cure("choose name-services, ldconfig, charsets or locales"),
		    "unknown setting");
}

static int check_variable_name(const char *word, struct error *err)
{
	if (word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")])
		return fail(err, NO_CURE,
			    "expected redirect, or an environment variable such as SSL_CERT_FILE");
	return 0;
}

static int check_word(const struct rule *rule, enum rule_key key, const char *word,
		      struct error *err)
{
	switch (key) {
	case RULE_ARG:
		return template_check(word, err);
	case RULE_CERTIFICATES:
		return check_variable_name(word, err);
	case RULE_IMPORTS:
		if (strpbrk(word, "\\/{"))
			return fail(err, NO_CURE, "expected a symbol, such as dlopen or getpw*");
		return 0;
	case RULE_CONTAINS:
	case RULE_LACKS:
		return check_references(rule, key, word, err);
	case RULE_SKIP:
		if (word[0] == '*')
			return check_references(rule, key, word, err);
		if (word[0] != '/' && !starts_with_reference(word))
			return fail(err, cure("start it with */"),
				    "the pattern cannot match any path");
		break;
	case RULE_LIBRARY:
		if (strpbrk(word, "/\\"))
			break;
		if (strpbrk(word, "*?[{"))
			return fail(err,
				    cure("write the soname in full, or put a directory before the "
					 "pattern"),
				    "a soname cannot be a pattern");
		return 0;
	case RULE_HIDE:
		if (text_after(word, "~/"))
			return check_references(rule, key, word, err);
		break;
	case RULE_PREFER_HOST:
		if (rule->words[key].count && (word[0] != '/' || strpbrk(word, "\\{*")))
			return fail(err, cure("write it in full"),
				    "a path on the host must be absolute and not a pattern");
		break;
	default:
		break;
	}
	return check_path(rule, key, word, err);
}

int rule_add_word(struct rule *rule, enum rule_key key, const char *word, struct error *err)
{
	if (key != RULE_ARG && text_ends_with(word, ","))
		return fail(err, cure("separate words with spaces only"), "it ends in a comma");
	if (key == RULE_ONLY)
		return read_only(rule, word, err);
	if (key == RULE_DRIVER)
		return read_driver(rule, word, err);
	if (key == RULE_SETTING && rule->words[key].count == 0)
		return read_setting_name(rule, word, err);
	if (key == RULE_CERTIFICATES && strcasecmp(word, "redirect") == 0)
		word = "redirect";
	else if (check_word(rule, key, word, err) < 0)
		return -1;
	vector_push(&rule->words[key], word);
	return 0;
}

int rule_check_key(const struct rule *rule, enum rule_key key, struct error *err)
{
	const string_list *words = &rule->words[key];
	if (key == RULE_SETTING) {
		bool takes_folder = text_equal(words->items[0], "charsets") ||
				    text_equal(words->items[0], "locales");
		if (takes_folder && words->count == 1)
			return fail(err, cure("specify one after it"), "%s requires a directory",
				    words->items[0]);
		if (!takes_folder && words->count > 1)
			return fail(err, cure("remove the rest"), "%s takes no directory",
				    words->items[0]);
	}
	if (key == RULE_PREFER_HOST && words->count < 2)
		return fail(err, NO_CURE, "expected a packed file, followed by paths on the host");
	if (key == RULE_EXPECT && (words->count == 0 || !rule->warning))
		return fail(err, NO_CURE, "expected 'PATTERN... : WARNING'");
	return 0;
}
