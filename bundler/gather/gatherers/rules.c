/* Applies the rules to each program and library in the bundle. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/gather/gatherers/rule_actions.h"
#include "bundler/resolve/uses.h"
#include "bundler/rules/table.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct state {
	struct rule_table table;
	size_t next_object, next_program_name;
	struct table seen_paths, seen_imports;
	struct table rules_with_import; /* those whose `imports` some file has, by place */
	VECTOR(struct match) waiting; /* for their conditions on the whole bundle */
};

static void note_imports(struct state *state, const string_list *imports)
{
	vector_each (name, imports) {
		if (!table_add(&state->seen_imports, *name))
			continue;
		vector_each (rule, &state->table.rules)
			vector_each (pattern, &(*rule)->words[RULE_IMPORTS])
				if (fnmatch(*pattern, *name, 0) == 0)
					table_add(&state->rules_with_import, (*rule)->place);
	}
}

static void try_rules(struct state *state, const struct process *process,
		      const struct source_path *place)
{
	if (!table_add(&state->seen_paths, place->key))
		return;
	vector_each (rule, &state->table.rules) {
		struct match match = { .rule = *rule, .process = process, .path = place };
		if (match_file(&match))
			vector_push(&state->waiting, match);
	}
}

/* As where libblas.so.3 is a link to libmkl_rt.so.2. */
static bool is_other_library(const struct source_path *place, const struct source_path *real)
{
	size_t length = strcspn(real->name, ".");
	return strncmp(place->name, real->name, length + 1) != 0;
}

static void try_new_files(struct state *state, const struct gathering *so_far)
{
	for (; state->next_object < so_far->facts.objects.count; state->next_object++) {
		struct loaded_object loaded = so_far->facts.objects.items[state->next_object];
		const struct source_path *place = source_place(loaded.object->path);
		if (!table_get(&state->seen_paths, place->key))
			note_imports(
				state,
				&resolver_uses(so_far->resolver, loaded.object->real)->imports);
		try_rules(state, loaded.process, place);
		if (is_other_library(place, loaded.object->real))
			try_rules(state, loaded.process, loaded.object->real);
	}
	for (; state->next_program_name < so_far->program_names.count; state->next_program_name++) {
		const struct source_path *place =
			so_far->program_names.items[state->next_program_name];
		const struct process *process =
			table_get(&so_far->process_by_program, source_real(place)->key);
		if (process)
			try_rules(state, process, place);
	}
}

static bool holds_for_bundle(const struct state *state, const struct gathering *so_far,
			     const struct rule *rule)
{
	if (rule->words[RULE_IMPORTS].count && !table_get(&state->rules_with_import, rule->place))
		return false;
	return !rule->needs_host_libraries || gathering_takes_from_host(so_far);
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	if (state->table.rules.count == 0 &&
	    rule_table_load(&state->table, so_far->request, err) < 0)
		return -1;
	try_new_files(state, so_far);

	size_t still_waiting = 0;
	vector_each (match, &state->waiting) {
		if (holds_for_bundle(state, so_far, match->rule))
			match_act(match, wants);
		else
			state->waiting.items[still_waiting++] = *match;
	}
	state->waiting.count = still_waiting;
	return 0;
}

static void release(void *memory)
{
	struct state *state = memory;
	table_free(&state->seen_paths);
	table_free(&state->seen_imports);
	table_free(&state->rules_with_import);
	free(state->waiting.items);
	rule_table_free(&state->table);
}

const struct gatherer rules_gatherer = { .state_size = sizeof(struct state),
					 .release = release,
					 .run = run };
