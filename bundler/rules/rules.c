#include "bundler/rules/rules.h"

#include "bundler/elf/symbols.h"
#include "bundler/plan/closure.h"
#include "bundler/plan/gpu.h"
#include "bundler/rules/match.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct rules {
	struct plan *plan;
	struct rule_table table;
	struct table seen_paths;
	struct table seen_imports;
	struct table met_imports; /* rules whose `imports` some file has, by name */
	VECTOR(struct match) waiting; /* until they are due */
};

struct rules *rules_new(struct plan *plan, struct error *err)
{
	cleanup(rules_free) struct rules *rules = xcalloc(1, sizeof *rules);
	rules->plan = plan;
	return rule_table_load(&rules->table, err) < 0 ? NULL : steal(rules);
}

void rules_free(struct rules **rules)
{
	if (!*rules)
		return;
	table_free(&(*rules)->seen_paths);
	table_free(&(*rules)->seen_imports);
	table_free(&(*rules)->met_imports);
	free((*rules)->waiting.items);
	rule_table_free(&(*rules)->table);
	free_indirect(rules);
}

static void note_import(void *context, const struct elf_symbol *symbol)
{
	struct rules *rules = context;
	if (symbol->is_defined || table_get(&rules->seen_imports, symbol->name))
		return;
	table_put(&rules->seen_imports, pool_copy(&rules->table.pool, symbol->name), rules);
	vector_each (rule, &rules->table.rules)
		vector_each (pattern, &(*rule)->words[RULE_IMPORTS])
			if (**pattern == symbol->name[0] && fnmatch(*pattern, symbol->name, 0) == 0)
				table_put(&rules->met_imports, (*rule)->name, *rule);
}

static bool suits_only(const struct match *match, const char *word)
{
	const struct process *process = match->process;
	if (text_equal(word, "with-host-libraries"))
		return true; /* see is_due */
	return text_equal(match->path, process->program->real) &&
	       text_equal(word, process->interpreter ? "dynamic-programs" : "static-programs");
}

static bool suits_content(const struct match *match)
{
	const string_list *words = match->rule->words;
	if (words[RULE_CONTAINS].count + words[RULE_LACKS].count == 0)
		return true;
	const char *real = source_real_path(&match->plan->source, match->path);
	cleanup_free char *host_path = source_host_path(&match->plan->source, real ?: match->path);
	for (enum rule_key key = RULE_CONTAINS; key <= RULE_LACKS; key++)
		vector_each (text, &words[key])
			if (file_contains(host_path, match_expand(match, *text, false)) !=
			    (key == RULE_CONTAINS))
				return false;
	return true;
}

static bool suits(struct match *match)
{
	const string_list *words = match->rule->words;
	if (words[RULE_FILE].count &&
	    regexec(&match->rule->file, match->path, MATCH_GROUPS, match->groups, 0) != 0)
		return false;
	vector_each (word, &words[RULE_ONLY])
		if (!suits_only(match, *word))
			return false;
	cleanup_vector string_list existing = { 0 }, folders = { 0 };
	match_find(match, RULE_EXISTS, 0, &existing);
	match_find(match, RULE_FOLDER, 0, &folders);
	match->folder =
		folders.count ? source_real_path(&match->plan->source, folders.items[0]) : NULL;
	return (existing.count || !words[RULE_EXISTS].count) &&
	       (match->folder || !words[RULE_FOLDER].count) && suits_content(match);
}

/* Returns false if the path was considered before. */
static bool consider(struct rules *rules, const struct process *process, const char *path)
{
	if (!path || table_get(&rules->seen_paths, path))
		return false;
	table_put(&rules->seen_paths, path, rules);
	vector_each (rule, &rules->table.rules) {
		struct match match = { rules->plan, *rule, process, path, .folder = NULL };
		if (suits(&match))
			vector_push(&rules->waiting, match);
	}
	return true;
}

static void consider_process(struct rules *rules, const struct process *process)
{
	struct plan *plan = rules->plan;
	vector_each (object, &process->objects) {
		if (!consider(rules, process, source_real_place(&plan->source, (*object)->path)))
			continue;
		gpu_note_object(plan, process, *object);
		cleanup(elf_image_close) struct elf_image image;
		if (resolver_open_image(&plan->resolver, (*object)->real, &image) == 0)
			elf_each_symbol(&image, note_import, rules);
	}
	vector_each (path, &plan->program_names) {
		const char *real = source_real_path(&plan->source, *path);
		if (real && text_equal(real, process->program->real))
			consider(rules, process, *path);
	}
}

/* Some conditions are about the whole bundle, and may come true later. */
static bool is_due(const struct rules *rules, const struct rule *rule)
{
	return (!rule->words[RULE_IMPORTS].count || table_get(&rules->met_imports, rule->name)) &&
	       (!string_list_has(&rule->words[RULE_ONLY], "with-host-libraries") ||
		plan_takes_from_host(rules->plan));
}

/* Returns how many rules it has applied. */
static int apply_waiting(struct rules *rules, struct error *err)
{
	size_t kept = 0;
	int applied = 0;
	vector_each (match, &rules->waiting) {
		if (!is_due(rules, match->rule))
			rules->waiting.items[kept++] = *match;
		else if (applied++, match_act(match, err) < 0)
			return -1;
	}
	rules->waiting.count = kept;
	return applied;
}

int rules_complete(struct rules *rules, struct error *err)
{
	int applied;
	do {
		if (closure_complete(rules->plan, err) < 0)
			return -1;
		vector_each (process, &rules->plan->processes)
			consider_process(rules, *process);
		applied = gpu_note_needs(rules->plan, err) < 0 ? -1 : apply_waiting(rules, err);
	} while (applied > 0);
	return applied;
}
