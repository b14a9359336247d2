#include "bundler/plan/tracing.h"

#include "bundler/plan/additions.h"
#include "bundler/plan/commands.h"
#include "bundler/trace/enter_root.h"
#include "bundler/trace/judge.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/template.h"
#include "common/system/driver_names.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATHS_SHOWN = 30 };

struct run {
	struct plan *plan;
	const char *folder;
	struct usage usage;
};

/* The run has no tree, so "${ROOT}/app/x" has to mean the file that is mapped there. */
static char *expand_for_source(struct plan *plan, const char *text)
{
	struct pool *pool = &plan->contents.pool;
	byte_buffer unmapped = { 0 };
	while (*text) {
		const char *rest = text_after(text, "${ROOT}"), *from = "";
		vector_each (map, &plan->contents.placement.maps) {
			const char *after =
				rest ? text_after(text + strlen("${ROOT}"), map->to) : NULL;
			if (after && after > rest && !text_equal(map->to, "/") &&
			    strchr("/:", *after)) {
				rest = after;
				from = map->from;
			}
		}
		byte_buffer_append(&unmapped, rest ? from : text, rest ? strlen(from) : 1);
		text = rest ?: text + 1;
	}
	byte_buffer_append(&unmapped, "", 1);
	return pool_keep(
		pool, template_expand(pool_keep(pool, unmapped.items), "", plan->request->program));
}

static int prepare(void *context, struct error *err)
{
	const struct run *run = context;
	struct plan *plan = run->plan;
	vector_each (variable, &plan->request->variables)
		putenv(expand_for_source(plan, *variable));
	cleanup_vector string_list folders = { 0 };
	vector_each (folder, &plan->resolver.first_folders)
		vector_push(&folders, *folder);
	vector_each (folder, &plan->resolver.configured_folders)
		vector_push(&folders, *folder);
	if (plan->resolver.library_path && *plan->resolver.library_path)
		vector_push(&folders, plan->resolver.library_path);
	if (folders.count)
		putenv(xformat("LD_LIBRARY_PATH=%s", string_list_join(&folders, ":")));
	else if (plan->source.root)
		unsetenv("LD_LIBRARY_PATH");
	if (enter_root(&plan->source, err) < 0)
		return -1;
	return chdir(run->folder) < 0 ? fail_errno(err, NO_CURE, "cannot enter %s", run->folder) :
					0;
}

static void observe(void *context, const struct trace_event *event)
{
	struct run *run = context;
	usage_note(&run->usage, path_in_source(&run->plan->source, event->path), event->use);
}

static void say(const char *what, const string_list *paths)
{
	if (paths->count == 0)
		return;
	report("trace: %s (%zu):", what, paths->count);
	for (size_t i = 0; i < paths->count; i++)
		(i < PATHS_SHOWN ? report : debug)("  %s", source_plain_path(paths->items[i]));
	if (paths->count > PATHS_SHOWN)
		report("  and %zu more; HOLDALL_DEBUG=1 lists them", paths->count - PATHS_SHOWN);
}

static void sort_out(struct run *run, struct judge *judge, string_list *parts)
{
	struct plan *plan = run->plan;
	string_list left_out[VERDICT_COUNT] = { 0 };
	usage_resolve(&run->usage, &plan->source);
	cleanup_vector string_list drivers_needs = { 0 };
	vector_each (file, &run->usage.files) {
		enum verdict verdict = judge_file(judge, &run->usage, *file);
		const char *path = pool_copy(&plan->contents.pool, (*file)->path);
		const struct elf_facts *elf = verdict == VERDICT_PART || verdict == VERDICT_DRIVER ?
						      resolver_elf(&plan->resolver, (*file)->real) :
						      NULL;
		/* What is first loaded after a driver that needs it, such as LLVM, is the driver's.
		 */
		if (elf && string_list_has(&drivers_needs, path_name(path)))
			verdict = VERDICT_DRIVER;
		vector_push(verdict == VERDICT_PART ? parts : &left_out[verdict], path);
		if (elf && verdict == VERDICT_DRIVER) {
			plan->met_drivers |= driver_kind_of(path);
			vector_each (need, &elf->needs)
				string_list_add_once(&drivers_needs, need->name);
		} else if (elf && elf_is_library(elf)) {
			resolver_note_traced(&plan->resolver, path);
		}
	}
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
		if (verdict_name(verdict))
			say(pool_format(&plan->contents.pool, "left out %s", verdict_name(verdict)),
			    &left_out[verdict]);
		free(left_out[verdict].items);
	}
}

int tracing_run(struct plan *plan, string_list *parts, struct error *err)
{
	const struct request *request = plan->request;
	const char *program = commands_locate(&plan->source, request->program, err);
	const char *folder =
		program ? source_user_path(&plan->source, request->folder ?: ".") : NULL;
	if (!folder)
		return program ? fail(err, cure("change to another"),
				      "the working directory is gone") :
				 -1;

	cleanup_vector string_list arguments = { 0 };
	vector_push(&arguments, program);
	vector_each (argument, &request->arguments)
		vector_push(&arguments, expand_for_source(plan, *argument));
	vector_each (argument, &request->trace_arguments)
		vector_push(&arguments, *argument);
	vector_push(&arguments, NULL);

	struct run run = { plan, folder, .usage = { .files = { 0 } } };
	int status, result = tracer_run(&(struct trace_call){ arguments.items[0],
							      (char **)arguments.items, prepare,
							      observe, &run },
					&status, err);
	if (result == 0 && status != 0)
		warn("pack", NO_CURE,
		     "the traced run exited with %d, so it may not have used all that it needs",
		     status);

	struct judge judge = { &plan->source, source_real_path(&plan->source, program),
			       .arguments = { 0 } };
	judge.program_file =
		pool_keep(&plan->contents.pool, source_host_path(&plan->source, judge.program));
	judge_note_arguments(&judge, folder, &request->trace_arguments);
	if (result == 0)
		sort_out(&run, &judge, parts);
	free(judge.arguments.items);
	usage_free(&run.usage);
	return result;
}

/* Whether the bundle's loader finds this library at some program's start. */
static bool is_loaded_at_start(const struct plan *plan, const char *real)
{
	vector_each (process, &plan->processes)
		for (size_t i = 0; i < (*process)->start_count; i++)
			if (text_equal((*process)->objects.items[i]->real, real))
				return i > 0 || process == plan->processes.items;
	return false;
}

int tracing_add(struct plan *plan, const string_list *parts, struct error *err)
{
	struct pending how = { .why = contents_why(&plan->contents, NULL, "used in the traced run"),
			       .by_name = true,
			       .reach = REACH_ALWAYS };
	cleanup_vector string_list added = { 0 };
	vector_each (path, parts) {
		const char *real = source_real_path(&plan->source, *path);
		how.name = *path;
		if (!real || additions_is_left_out(plan, &how, *path) ||
		    is_loaded_at_start(plan, real))
			continue;
		if (!contents_of(&plan->contents, real))
			vector_push(&added, *path);
		if (additions_add_path(plan, how, err) < 0)
			return -1;
	}
	say("added", &added);
	if (added.count == 0)
		report("trace: the run used nothing that the bundle lacked");
	return 0;
}
