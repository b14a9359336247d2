#include "bundler/rules/table.h"

#include "bundler/base/ini.h"
#include "bundler/embedded/embedded.h"
#include "common/base/text.h"

#include <stdlib.h>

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

static struct rule *rule_named(struct rule_table *table, const char *name)
{
	if (table->rules.count && text_equal((*vector_last(&table->rules))->name, name))
		return *vector_last(&table->rules);
	struct rule *rule = pool_new(&table->pool, struct rule);
	rule->name = pool_copy(&table->pool, name);
	for (size_t key = 0; key < RULE_KEY_COUNT; key++)
		pool_adopt(&table->pool, &rule->words[key]);
	vector_push(&table->rules, rule);
	return rule;
}

static int take_line(void *context, const struct ini_line *line, struct error *err)
{
	struct rule_table *table = context;
	struct rule *rule = rule_named(table, line->section);
	size_t key = 0;
	while (key < RULE_KEY_COUNT && !text_equal(key_names[key], line->key))
		key++;
	if (key == RULE_KEY_COUNT)
		return fail(err, NO_CURE, "unknown key '%s'", line->key);
	if (key == RULE_FILE &&
	    (rule->words[key].count || regcomp(&rule->file, line->value, REG_EXTENDED) != 0))
		return fail(err, NO_CURE, "a rule takes one valid expression as its file");
	pool_split(&table->pool, line->value, " ", &rule->words[key]);
	return 0;
}

static void interpret(struct rule_table *table, struct rule *rule)
{
	const string_list *only = &rule->words[RULE_ONLY];
	rule->needs_host_libraries = string_list_has(only, "with-host-libraries");
	if (string_list_has(only, "static-programs"))
		rule->programs = PROGRAMS_STATIC;
	if (string_list_has(only, "dynamic-programs"))
		rule->programs = PROGRAMS_DYNAMIC;

	string_list *expect = &rule->words[RULE_EXPECT];
	for (size_t i = 0; i < expect->count; i++) {
		if (!text_equal(expect->items[i], ":"))
			continue;
		const string_list message = { .items = expect->items + i + 1,
					      .count = expect->count - i - 1 };
		rule->expectation = pool_keep(&table->pool, string_list_join(&message, " "));
		expect->count = i;
	}
}

int rule_table_load(struct rule_table *table, struct error *err)
{
	*table = (struct rule_table){ 0 };
	struct embedded text = embedded_rules();
	FILE *file = must_exist(fmemopen((void *)text.data, text.size, "r"));
	int result = ini_read(file, "rules.ini", true, take_line, table, err);
	fclose(file);
	vector_each (rule, &table->rules)
		interpret(table, *rule);
	return result;
}

void rule_table_free(struct rule_table *table)
{
	vector_each (rule, &table->rules)
		if ((*rule)->words[RULE_FILE].count)
			regfree(&(*rule)->file);
	free(table->rules.items);
	pool_free(&table->pool);
}
