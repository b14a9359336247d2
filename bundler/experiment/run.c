#include "bundler/experiment/run.h"

#include "bundler/experiment/hiding.h"
#include "bundler/trace/tracer.h"
#include "common/base/log.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static volatile sig_atomic_t interruption;

static void on_signal(int number)
{
	/* A write to a closed pipe only fails. */
	if (number == SIGPIPE)
		return;
	interruption = number;
	tracer_kill_program();
}

void runs_catch_signals(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };
	for (size_t i = 0; i < COUNT(numbers); i++) {
		struct sigaction action;
		sigaction(numbers[i], NULL, &action);
		if (action.sa_handler == SIG_IGN)
			continue;
		action = (struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART };
		sigaction(numbers[i], &action, NULL);
	}
}

int runs_interruption(void)
{
	return interruption;
}

static int prepare(void *context, struct error *err)
{
	const struct subject *subject = ((struct run *)context)->subject;
	if (subject->setup->streams)
		streams_attach_child(subject->setup->streams);
	if (subject->user_copies)
		setenv("HOLDALL_DATA", subject->user_copies, 1);
	return 0;
}

static struct cursor bytes_of(const struct mapping *mapping)
{
	return (struct cursor){ .at = mapping->data, .left = mapping->size };
}

static void add_text(struct outcome *outcome, const char *name, const char *text)
{
	struct cursor bytes = { .at = (const uint8_t *)text, .left = strlen(text) };
	outcome_add(outcome, name, bytes, bytes.left);
}

/* `original` is what had that name before the run, or null. */
static void add_file(struct outcome *outcome, const char *name, const char *path,
		     const char *original)
{
	cleanup(mapping_close) struct mapping now = { 0 }, before = { 0 };
	mapping_open(path, &now);
	bool is_unchanged =
		original && mapping_open(original, &before) == 0 && mappings_equal(&now, &before);
	if (!is_unchanged)
		outcome_add(outcome, name, bytes_of(&now), now.size);
}

static void add_path(struct run *run, const char *name, const char *path)
{
	const struct visibility *view = &run->subject->view;
	if (table_get(&run->outcome->results, name) || !visibility_holds_results(view, name))
		return;
	const char *original = strcmp(name, path) ? name : journal_original(&run->journal, path);
	struct stat status;
	if (lstat(path, &status) < 0) {
		if (original && visibility_has(view, name))
			add_text(run->outcome, name, "removed");
	} else if (S_ISREG(status.st_mode)) {
		add_file(run->outcome, name, path, original);
	} else if (S_ISLNK(status.st_mode)) {
		cleanup_free char *target = read_link_at(AT_FDCWD, path);
		add_text(run->outcome, name, target ?: "");
	} else if (S_ISDIR(status.st_mode) && table_has_above(&run->created, path)) {
		/* It may have been filled under another name. */
		cleanup_vector string_list children = { 0 };
		list_folder(path, &run->pool, &children);
		vector_each (child, &children)
			add_path(run, pool_keep(&run->pool, path_join(name, *child)),
				 pool_keep(&run->pool, path_join(path, *child)));
	}
}

static void collect_outcome(struct run *run)
{
	static const char *const names[] = { "standard output", "standard error" };
	const struct streams *streams = run->subject->setup->streams;
	for (size_t i = 0; streams && i < COUNT(names); i++) {
		cleanup_free char *path = xformat("/proc/self/fd/%d", streams->outputs[i].kept_fd);
		cleanup(mapping_close) struct mapping kept = { 0 };
		mapping_open(path, &kept);
		outcome_add(run->outcome, names[i], bytes_of(&kept), streams->outputs[i].size);
	}
	cleanup_vector string_list paths = { 0 };
	journal_list(&run->journal, &paths);
	vector_each (path, &paths) {
		cleanup_free char *folder = path_folder(*path);
		if (!table_has_above(&run->names_of_aliases, folder))
			add_path(run, table_get(&run->names_of_aliases, *path) ?: *path, *path);
	}
}

int run_bundle(struct run *run, struct subject *subject, struct sight sight, bool echoes,
	       struct error *err)
{
	const struct test_setup *setup = subject->setup;
	*run = (struct run){ .subject = subject,
			     .sight = sight,
			     .was_kept_from_host = subject->bundle.launch.is_sandboxed,
			     .outcome = xcalloc(1, sizeof *run->outcome),
			     .journal = { .folder = setup->scratch } };
	if (subject->user_copies)
		remove_tree(subject->user_copies);
	cleanup_vector string_list arguments = { 0 };
	vector_push(&arguments, subject->path);
	vector_each (argument, setup->arguments)
		vector_push(&arguments, *argument);
	vector_push(&arguments, NULL);
	const struct trace_call call = {
		.path = subject->path,
		.arguments = (char **)arguments.items,
		.prepare = prepare,
		.before = hiding_before,
		.after = hiding_after,
		.lists = hiding_lists,
		.context = run,
		.kills_survivors = true,
		.stops_only_for_files = !subject->bundle.launch.is_sandboxed,
	};

	if (setup->streams && streams_start(setup->streams, echoes, err) < 0)
		return -1;
	int result = interruption ? 0 : tracer_run(&call, &run->outcome->status, err);
	if (setup->streams)
		streams_stop(setup->streams);
	if (result < 0)
		return -1;
	if (interruption)
		return fail(err, cure("pass arguments that make the program exit by itself"),
			    "interrupted");
	if (run->has_failed) {
		*err = run->failure;
		return -1;
	}
	debug("test: with the host %s, it exited with %d", sight.sees_host ? "visible" : "hidden",
	      run->outcome->status);
	run->has_changed_files = run->journal.changes.count > 0;
	collect_outcome(run);
	return 0;
}

void run_free(struct run *run)
{
	if (run->outcome)
		outcome_free(run->outcome);
	free(run->outcome);
	journal_free(&run->journal);
	usage_free(&run->sought);
	struct table *tables[] = { &run->used_in_tree, &run->created, &run->remade_folders,
				   &run->aliases, &run->names_of_aliases };
	for (size_t i = 0; i < COUNT(tables); i++)
		table_free(tables[i]);
	pool_free(&run->pool);
	*run = (struct run){ 0 };
}
