/* pack --trace: runs the program once, and finds out which of the files that it used are its own.
 */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/resolve/uses.h"
#include "bundler/source/enter.h"
#include "bundler/trace/judge.h"
#include "bundler/trace/tracer.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/template.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct traced_run {
	const struct gathering *so_far;
	const char *folder; /* as the process calls it */
	string_list variables;
	sighandler_t on_interrupt; /* the caller's */
	struct usage usage;
	struct pool pool;
};

static const char *name_inside(struct traced_run *run, const struct source_path *path)
{
	return pool_keep(&run->pool, source_name_inside(path));
}

/* The run has no tree, so "${ROOT}/app/x" has to mean the file that is mapped there. */
static const char *unmap(struct traced_run *run, const char **rest)
{
	const struct path_map *best = NULL;
	vector_each (map, &run->so_far->placement.maps) {
		const char *after = text_after(*rest, map->to);
		bool ends_there = after && (!*after || strchr("/:", *after));
		if (ends_there && !text_equal(map->to, "/") &&
		    (!best || strlen(map->to) > strlen(best->to)))
			best = map;
	}
	if (!best)
		return "";
	*rest += strlen(best->to);
	return name_inside(run, best->from);
}

static void fill_for_trace(void *context, const char *key, const char **rest, byte_buffer *out)
{
	struct traced_run *run = context;
	const char *value = template_variable(key);
	if (text_equal(key, "ROOT"))
		value = unmap(run, rest);
	if (text_equal(key, "BUNDLE"))
		value = run->so_far->request->program;
	byte_buffer_append(out, value, strlen(value));
}

static const char *expand(struct traced_run *run, const char *text)
{
	return pool_keep(&run->pool, template_fill(text, fill_for_trace, run));
}

static void list_variables(struct traced_run *run)
{
	const struct resolver *resolver = run->so_far->resolver;
	vector_each (variable, &run->so_far->request->variables)
		vector_push(&run->variables, expand(run, *variable));

	cleanup_vector string_list folders = { 0 };
	vector_each (folder, &resolver->first_folders)
		vector_push(&folders, name_inside(run, *folder));
	vector_each (folder, &resolver->configured_folders)
		vector_push(&folders, name_inside(run, *folder));
	if (resolver->library_path && *resolver->library_path)
		vector_push(&folders, resolver->library_path);
	cleanup_free char *list = string_list_join(&folders, ":");
	if (folders.count)
		vector_push(&run->variables, pool_format(&run->pool, "LD_LIBRARY_PATH=%s", list));
}

static int prepare(void *context, struct error *err)
{
	const struct traced_run *run = context;
	signal(SIGINT, run->on_interrupt);
	/* The packer's own would lead out of the root. */
	if (!source_is_host(run->so_far->source))
		unsetenv("LD_LIBRARY_PATH");
	vector_each (variable, &run->variables)
		putenv((char *)*variable);
	if (source_enter(run->so_far->source, err) < 0)
		return -1;
	return chdir(run->folder) < 0 ?
		       fail_errno(err, NO_CURE, "cannot enter the working directory") :
		       0;
}

static void observe(void *context, const struct file_call *call, bool succeeded)
{
	struct traced_run *run = context;
	for (size_t i = 0; succeeded && i < call->path_count; i++) {
		const struct call_path *path = &call->paths[i];
		if (!path->is_descriptor || path->action == ACTION_MAP_CODE)
			usage_note(&run->usage,
				   source_named_inside(run->so_far->source, path->text),
				   path->action);
	}
}

/* A driver brings libraries of its own, such as LLVM: those that the run first opened after a
 * driver that needs them. Gives the real paths of all these, and reports the drivers' kinds. */
static void find_drivers(const struct traced_run *run, struct table *drivers, struct wants *wants)
{
	struct resolver *resolver = run->so_far->resolver;
	cleanup(table_free) struct table needed = { 0 };
	vector_each (item, &run->usage.in_order) {
		const struct used_file *file = *item;
		const struct elf_facts *elf =
			file->use >= USE_READ ? resolver_elf(resolver, file->real) : NULL;
		if (!elf)
			continue;
		uint32_t kind = judge_driver_kind(resolver, file->path);
		if (kind)
			vector_push(&wants->facts.drivers_left_out, kind);
		if (!kind && !table_get(&needed, file->path->name))
			continue;
		table_add(drivers, file->real->key);
		vector_push(&wants->facts.left_out, file->real);
		vector_each (need, &elf->needs)
			if (!usage_opened_before(&run->usage, need->name, file))
				table_add(&needed, need->name);
	}
}

static void sort_out(struct traced_run *run, const struct source_path *folder, struct wants *wants)
{
	const struct gathering *so_far = run->so_far;
	const struct source_path *program = source_real(so_far->facts.commands.items[0].path);
	cleanup(judge_free) struct judge judge = { .resolver = so_far->resolver,
						   .packages = so_far->packages,
						   .program = program,
						   .program_file = program,
						   .working_folder = folder };
	judge_note_arguments(&judge, &so_far->request->trace_arguments);
	usage_resolve(&run->usage);
	cleanup(table_free) struct table drivers = { 0 };
	find_drivers(run, &drivers, wants);

	vector_each (item, &run->usage.files) {
		const struct used_file *file = *item;
		enum verdict verdict = judge_file(&judge, &run->usage, file);
		if (verdict == VERDICT_PART && table_get(&drivers, file->real->key))
			verdict = VERDICT_DRIVER;
		if (verdict == VERDICT_PART || verdict == VERDICT_DEFAULT)
			vector_push(&wants->facts.traced, file->path);
		else if (file->use >= USE_READ)
			vector_push(&wants->facts.traced_others,
				    (struct judged_file){ file->path, verdict });
	}
}

static int trace_program(struct traced_run *run, struct wants *wants, struct error *err)
{
	const struct gathering *so_far = run->so_far;
	const struct request *request = so_far->request;
	const struct source_path *folder = source_given(so_far->source, request->folder ?: ".");
	if (!folder)
		return fail(err, cure("change to another directory"),
			    "the working directory no longer exists");
	run->folder = name_inside(run, folder);
	list_variables(run);

	cleanup_vector string_list arguments = { 0 };
	vector_push(&arguments, name_inside(run, so_far->facts.commands.items[0].path));
	vector_each (argument, &request->arguments)
		vector_push(&arguments, expand(run, *argument));
	if (request->trace_arguments.count == 0)
		vector_each (argument, &request->default_arguments)
			vector_push(&arguments, expand(run, *argument));
	vector_each (argument, &request->trace_arguments)
		vector_push(&arguments, *argument);
	vector_push(&arguments, NULL);

	const struct trace_call call = {
		.path = arguments.items[0],
		.arguments = (char **)arguments.items,
		.prepare = prepare,
		.after = observe,
		.context = run,
	};
	int status;
	/* Ctrl-C ends the program, and packing goes on. */
	run->on_interrupt = signal(SIGINT, SIG_IGN);
	int result = tracer_run(&call, &status, err);
	signal(SIGINT, run->on_interrupt);
	if (result < 0)
		return -1;
	if (status != 0)
		warn("trace-failed", NO_CURE,
		     "the traced run exited with %d, so it may not have used everything that the "
		     "program needs",
		     status);
	source_forget(so_far->source);
	sort_out(run, folder, wants);
	return 0;
}

static int run_once(void *state, const struct gathering *so_far, struct wants *wants,
		    struct error *err)
{
	bool *is_done = state;
	if (*is_done || !so_far->request->trace)
		return 0;
	*is_done = true;
	struct traced_run run = { .so_far = so_far };
	int result = trace_program(&run, wants, err);
	free(run.variables.items);
	usage_free(&run.usage);
	pool_free(&run.pool);
	return result;
}

const struct gatherer trace_gatherer = { .state_size = sizeof(bool), .run = run_once };
