/* Wants the parts of the program that a traced run used, and says which of them were new. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/trace/usage.h"
#include "common/base/log.h"

#include <stdlib.h>

struct state {
	bool has_wanted, has_reported;
	source_path_list lacking;
};

/* The bundle's loader finds these by itself. */
static void list_loaded_at_start(const struct gathering *so_far, struct table *loaded)
{
	vector_each (item, &so_far->facts.objects) {
		bool is_helper = item->object == item->process->program &&
				 item->process != gathering_main_process(so_far);
		if (item->object->at_start && !is_helper)
			table_add(loaded, item->object->real->key);
	}
}

static void want_traced(struct state *state, const struct gathering *so_far, struct wants *wants)
{
	cleanup(table_free) struct table loaded = { 0 };
	list_loaded_at_start(so_far, &loaded);
	struct want want = {
		.reason = wants_reason(wants, REASON_OTHER, NULL, "used in the traced run"),
		.need = NEED_EXPECTED,
		.reach = REACH_ALWAYS,
		.by_name = true,
	};
	vector_each (path, &so_far->facts.traced) {
		const struct source_path *real = source_real(*path);
		if (table_get(&loaded, real->key))
			continue;
		if (!gathering_find(so_far, real))
			vector_push(&state->lacking, *path);
		want.path = *path;
		vector_push(&wants->files, want);
	}
}

static void report_added(const struct state *state, const struct gathering *so_far)
{
	cleanup_vector source_path_list added = { 0 };
	vector_each (path, &state->lacking)
		if (gathering_find(so_far, source_real(*path)))
			vector_push(&added, *path);
	trace_report("added", &added);
	if (added.count == 0)
		report("trace: the run used nothing that the bundle lacked");
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	if (!so_far->request->trace || state->has_reported)
		return 0;
	if (!state->has_wanted)
		want_traced(state, so_far, wants);
	state->has_wanted = true;
	/* Some of them may be excluded, which shows only once they have been taken. */
	if (wants->files.count == 0) {
		report_added(state, so_far);
		state->has_reported = true;
	}
	return 0;
}

static void release(void *state)
{
	free(((struct state *)state)->lacking.items);
}

const struct gatherer traced_files_gatherer = { .state_size = sizeof(struct state),
						.release = release,
						.run = run };
