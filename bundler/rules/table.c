#include "bundler/rules/table.h"

#include "bundler/embedded/embedded.h"
#include "bundler/rules/draft.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

struct reading {
	const char *file_name;
	VECTOR(struct draft *) drafts;
	struct pool *pool;
};

static int start_draft(struct reading *reading, const char *name, struct error *err)
{
	vector_each (earlier, &reading->drafts)
		if (text_equal((*earlier)->name, name))
			return fail(err, cure("rename one"),
				    "the rule at line %d is named [%s] too",
				    (*earlier)->lines.items[0].number, name);
	struct draft *draft = pool_new(reading->pool, struct draft);
	draft->file_name = reading->file_name;
	draft->name = pool_copy(reading->pool, name);
	pool_adopt(reading->pool, &draft->lines);
	vector_push(&reading->drafts, draft);
	return 0;
}

static int take_line(void *context, const struct ini_line *line, struct error *err)
{
	struct reading *reading = context;
	if (!*line->section)
		return fail(err, cure("start a rule with its name, such as [Lua's modules]"),
			    "'%s' is outside any rule", line->key);
	bool continues = reading->drafts.count &&
			 text_equal((*vector_last(&reading->drafts))->name, line->section);
	if (!continues && start_draft(reading, line->section, err) < 0)
		return -1;
	return draft_add_line(*vector_last(&reading->drafts), line, reading->pool, err);
}

/* Closes the file. */
static int read_rules(struct rule_table *table, FILE *file, const char *name, struct error *err)
{
	struct reading *reading = pool_new(&table->pool, struct reading);
	*reading = (struct reading){ .file_name = name, .pool = &table->pool };
	pool_adopt(&table->pool, &reading->drafts);
	int result = ini_read(file, name, true, take_line, reading, err);
	fclose(file);
	if (result < 0)
		return -1;
	if (reading->drafts.count == 0)
		return fail(err,
			    cure("write a [name], and under it one 'key = value' on each line"),
			    "%s contains no rule", name);

	vector_each (draft, &reading->drafts) {
		struct rule *rule = pool_new(&table->pool, struct rule);
		vector_push(&table->rules, rule);
		if (draft_to_rule(*draft, rule, &table->pool, err) < 0)
			return -1;
	}
	return 0;
}

int rule_table_load(struct rule_table *table, const struct request *request, struct error *err)
{
	*table = (struct rule_table){ 0 };
	/* Where two rules disagree the earlier one wins, so the user's come first. */
	vector_each (path, &request->rules) {
		FILE *file = fopen(*path, "re");
		if (!file) {
			error_set_errno(err, errno, cure("check its path"),
					"cannot read the rules %s", *path);
			return request_blame(request, *path, err);
		}
		if (read_rules(table, file, *path, err) < 0)
			return -1;
	}
	for (const struct named_file *rules = embedded_rules(); rules->name; rules++) {
		FILE *file = must_exist(fmemopen((void *)rules->text.data, rules->text.size, "r"));
		if (read_rules(table, file, rules->name, err) < 0)
			return -1;
	}
	return 0;
}

void rule_table_free(struct rule_table *table)
{
	vector_each (rule, &table->rules)
		if ((*rule)->has_file)
			regfree(&(*rule)->file);
	free(table->rules.items);
	pool_free(&table->pool);
}
