/* Finds the environments that the bundle's programs run in. */
#include "bundler/gather/by_environment/by_environment.h"

#include "bundler/environments/environment.h"
#include "bundler/resolve/script.h"

struct state {
	size_t next_command, next_program_name;
	struct table seen;
};

static void add_environment(struct state *state, const struct source_path *top, struct wants *wants)
{
	if (environment_kind(top) == ENVIRONMENT_NONE || !table_add(&state->seen, top->key))
		return;
	vector_push(&wants->facts.environments, top);
	vector_push(&wants->facts.vendor_folders, top);
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	const struct source_path *given = gathering_whole_folder(so_far);
	if (given)
		add_environment(state, given, wants);
	for (; state->next_command < so_far->facts.commands.count; state->next_command++) {
		const struct source_path *path =
			so_far->facts.commands.items[state->next_command].path;
		add_environment(state, script_environment(so_far->source, path), wants);
	}
	/* Such a Python is of no use without its environment, even as a helper. */
	for (; state->next_program_name < so_far->program_names.count; state->next_program_name++) {
		const struct source_path *path =
			so_far->program_names.items[state->next_program_name];
		const struct source_path *top = environment_of_program(path);
		if (environment_kind(top) == ENVIRONMENT_VIRTUAL)
			add_environment(state, top, wants);
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->seen);
}

const struct gatherer environments_gatherer = { .state_size = sizeof(struct state),
						.release = release,
						.run = run };
