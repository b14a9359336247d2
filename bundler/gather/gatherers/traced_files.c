/* Wants the parts of the program that a traced run used, each with what belongs together with it,
 * and says which of them were new. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/trace/path_lists.h"
#include "bundler/trace/units.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/elf/ld_cache.h"
#include "common/system/host_paths.h"

#include <stdlib.h>

struct state {
	bool has_wanted, has_reported;
	source_path_list lacking; /* files, and folders for the files in them */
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

/* These come with another file, and are not worth a word. */
static void list_needed_names(const struct gathering *so_far, struct table *needed)
{
	vector_each (path, &so_far->facts.traced) {
		const struct elf_facts *elf = resolver_elf(so_far->resolver, *path);
		for (size_t i = 0; elf && i < elf->needs.count; i++)
			table_add(needed, elf->needs.items[i].name);
	}
}

/* Where a host has its own version, as in /etc, that one wins. */
static bool is_setting(const struct source_path *path)
{
	return host_path_is(path->text, HOST_STATE) &&
	       !host_path_is(path->text, HOST_SOFTWARE | HOST_USER_FOLDER);
}

/* Returns false if the file at this place stands alone. */
static bool want_unit(struct state *state, struct units *units, struct table *wanted,
		      const struct source_path *place, struct wants *wants)
{
	const struct elf_facts *elf = resolver_elf(units->judge->resolver, place);
	const struct source_path *folder =
		is_setting(place) ? NULL :
				    units_folder_of(units, place, elf && elf_is_library(elf));
	if (!folder || !table_add(wanted, folder->key))
		return folder;
	vector_push(&state->lacking, folder);
	/* The run has not loaded every plug-in there, so some may lack their libraries. */
	vector_push(&wants->files,
		    (struct want){
			    .path = folder,
			    .reason = wants_reason(wants, REASON_OTHER, NULL,
						   "used in the traced run, in part"),
			    .need = NEED_OPTIONAL,
			    .reach = REACH_ALWAYS,
		    });
	return true;
}

static void want_traced(struct state *state, const struct gathering *so_far, struct wants *wants)
{
	cleanup(table_free) struct table loaded = { 0 }, wanted = { 0 }, needed = { 0 };
	list_loaded_at_start(so_far, &loaded);
	list_needed_names(so_far, &needed);
	const struct source_path *program = source_real(so_far->facts.commands.items[0].path);
	const struct judge judge = {
		.resolver = so_far->resolver,
		.packages = so_far->packages,
		.program = program,
		.program_file = program,
		.working_folder = source_at_hand(so_far->source, "/"),
	};
	cleanup(units_free) struct units units = { .judge = &judge };
	struct want want = {
		.reason = wants_reason(wants, REASON_OTHER, NULL, "used in the traced run"),
		.need = NEED_EXPECTED,
		.by_name = true,
	};
	vector_each (path, &so_far->facts.traced) {
		const struct source_path *real = source_real(*path), *place = source_place(*path);
		if (table_get(&loaded, real->key))
			continue;
		/* A rule that has taken it knows better what goes with it. */
		if (!gathering_find(so_far, real)) {
			if (place != real)
				want_unit(state, &units, &wanted, place, wants);
			if (!want_unit(state, &units, &wanted, real, wants) &&
			    !table_get(&needed, (*path)->name))
				vector_push(&state->lacking, *path);
		}
		want.path = *path;
		want.reach = is_setting(place) ? REACH_IF_HOST_LACKS : REACH_ALWAYS;
		vector_push(&wants->files, want);
	}
}

/* What another machine may lack comes first. The run's input and output need no word. */
static void report_left_out(const struct gathering *so_far)
{
	static const struct {
		enum verdict verdict;
		const char *what, *cure; /* with no cure, it is no warning */
	} kinds[] = {
		{ VERDICT_USERS, "your own files", "--add those that the program needs" },
		{ VERDICT_LOCAL_SETTING, "configuration that was created or changed on this host",
		  "--add those that the program needs" },
		{ VERDICT_SECRET, "secrets", "supply them on the machine where the bundle runs" },
		{ VERDICT_HOST_SETTING, "the host's configuration", NULL },
		{ VERDICT_DRIVER, "the host's drivers", NULL },
	};
	for (size_t i = 0; i < COUNT(kinds); i++) {
		cleanup_vector source_path_list paths = { 0 };
		vector_each (file, &so_far->facts.traced_others)
			if (file->verdict == kinds[i].verdict &&
			    !text_equal(file->path->text, LD_CACHE_PATH) &&
			    !gathering_find(so_far, source_real(file->path)))
				vector_push(&paths, file->path);
		cleanup_free char *text = path_list_text(&paths);
		if (paths.count && kinds[i].cure)
			warn("trace-left-out", cure("%s", kinds[i].cure),
			     "the traced run read %s, which pack left out: %s", kinds[i].what,
			     text);
		else if (paths.count)
			report("trace: left out %s: %s", kinds[i].what, text);
	}
}

static void report_added(const struct state *state, const struct gathering *so_far)
{
	cleanup_vector source_path_list added = { 0 };
	vector_each (path, &state->lacking)
		if (gathering_find(so_far, source_real(*path)))
			vector_push(&added, *path);
	cleanup_free char *text = path_list_text(&added);
	if (added.count)
		report("trace: added: %s", text);
	else
		report("trace: the run used no part of the program that was missing from the "
		       "bundle");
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
		report_left_out(so_far);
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
