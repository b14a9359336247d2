/* Gives every program its loader, and every ELF file the libraries that this loader would find. */
#include "bundler/gather/gatherers/gatherers.h"

#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

enum { PROBLEMS_NAMED = 8 };

struct state {
	size_t next_program, next_library; /* both in the gathering's list of code */
	struct table started; /* by real path */
};

/* Fails with the first problem, and names the others so that one try shows them all. */
static int fail_on_problems(const problem_list *problems, const struct want *want,
			    struct error *err)
{
	const struct problem *first = problems->items;
	error_set(err, cure("%s", first->cure), "%s", first->message);
	if (want->path && want->need != NEED_COMMAND)
		error_add_cure(err, "or leave out %s with --exclude", want->path->text);

	cleanup_vector string_list others = { 0 };
	vector_each (problem, problems)
		if (others.count < PROBLEMS_NAMED && !text_equal(problem->name, first->name))
			string_list_add_once(&others, problem->name);
	cleanup_free char *names = string_list_join(&others, ", ");
	if (others.count)
		error_add_cure(err, "also unresolved: %s", names);
	return -1;
}

/* Where a process's lists ended before a load. */
struct mark {
	size_t lookups, objects;
};

static void want_loaded(const struct gathering *so_far, const struct process *process,
			struct mark from, const struct file_reason *reason, struct wants *wants)
{
	for (size_t i = from.lookups; i < process->lookups.count; i++) {
		const struct lookup *lookup = &process->lookups.items[i];
		struct want want = { .path = lookup->path,
				     .reason = reason,
				     .need = NEED_LOADED,
				     .role = ROLE_LIBRARY };
		/* The links to the packer's -L and LD_LIBRARY_PATH folders are no part of the
		 * bundle. */
		if (lookup->found_by == FOUND_BY_USER)
			want.path = source_place(lookup->path);
		if (lookup->requester) {
			const struct source_path *requester = lookup->requester->real;
			want.reason = wants_reason(wants, REASON_NEEDED, requester, "needed by %s",
						   gathering_tree_path(so_far, requester));
		}
		vector_push(&wants->files, want);
	}
	for (size_t i = from.objects; i < process->objects.count; i++)
		vector_push(&wants->facts.objects,
			    (struct loaded_object){ .process = process,
						    .object = process->objects.items[i] });
}

static bool has_process_for(const struct gathering *so_far, const struct wants *wants,
			    const struct elf_facts *elf)
{
	vector_each (process, &wants->facts.processes)
		if ((*process)->interpreter && elf_same_machine((*process)->program->elf, elf))
			return true;
	return gathering_plugin_host(so_far, elf);
}

static int start_program(const struct gathering *so_far, const struct want *want,
			 struct wants *wants, struct error *err)
{
	const struct source_path *real = source_real(want->path);
	struct process *process = process_start(so_far->resolver, real);
	if (process->problems.count) {
		/* Vendors ship builds for several machines side by side. */
		bool is_foreign = !process->interpreter &&
				  !has_process_for(so_far, wants, process->program->elf);
		if (want->need == NEED_COMMAND || (want->need != NEED_OPTIONAL && !is_foreign))
			return fail_on_problems(&process->problems, want, err);
		warn("will-not-run", NO_CURE, "%s will not run from the bundle: %s", real->text,
		     process->problems.items[0].message);
		return 0;
	}

	vector_push(&wants->facts.processes, process);
	const struct file_reason *reason = wants_reason(wants, REASON_OTHER, real, "loader of %s",
							gathering_tree_path(so_far, real));
	if (process->interpreter)
		vector_push(&wants->files, (struct want){ .path = process->interpreter->path,
							  .reason = reason,
							  .need = NEED_LOADED });
	want_loaded(so_far, process, (struct mark){ 0 }, reason, wants);
	return 0;
}

static void make_findable_by_name(struct process *process, const struct source_path *path,
				  struct object *object)
{
	process_add_lookup(process, path->name, path, object);
	const char *soname = object->elf->soname;
	if (!soname || !*soname || strchr(soname, '/'))
		return;
	const struct source_path *sibling = source_join(path->folder, soname);
	process_add_lookup(process, soname, source_real(sibling) == object->real ? sibling : path,
			   object);
}

/* True also if no lock file of the first format limits the bundle. */
static bool is_name_locked(const struct gathering *so_far, const char *soname)
{
	if (!so_far->locked_paths)
		return true;
	cleanup_vector string_list paths = { 0 };
	table_list(so_far->locked_paths, &paths);
	vector_each (path, &paths)
		if (text_equal(path_name(*path), soname))
			return true;
	return false;
}

static void report_unresolved(const struct gathering *so_far, const struct want *want,
			      const struct problem *problem)
{
	bool is_programs_own = want->path && (want->role == ROLE_APPLICATION ||
					      gathering_is_in_vendor_folder(so_far, want->path));
	if (is_programs_own && problem->is_in_hosts_toolkit)
		warn("will-not-load", cure("%s", problem->cure), "%s", problem->message);
	else if (is_programs_own)
		warn("will-not-load", NO_CURE, "%s will not load from the bundle: %s",
		     want->path->text, problem->message);
	else
		debug("left unresolved: %s", problem->message);
}

static int open_library(const struct gathering *so_far, struct process *process,
			const struct want *want, struct wants *wants, struct error *err)
{
	if (want->soname && want->need == NEED_OPTIONAL && !is_name_locked(so_far, want->soname))
		return 0;
	struct mark before = { .lookups = process->lookups.count,
			       .objects = process->objects.count };
	cleanup_vector problem_list problems = { 0 };
	struct object *object = want->path ? process_open_file(process, want->path, &problems) :
					     process_open_name(process, want->soname, &problems);
	if (problems.count && want->need != NEED_OPTIONAL)
		return fail_on_problems(&problems, want, err);
	if (problems.count)
		report_unresolved(so_far, want, problems.items);
	if (!object)
		return 0;

	if (!want->path && want->need != NEED_OPTIONAL)
		vector_push(&wants->facts.added_libraries, object->path);
	if (want->path && want->by_name)
		make_findable_by_name(process, want->path, object);
	want_loaded(so_far, process, before, want->reason, wants);
	return 0;
}

static bool is_program(const struct want *want, const struct elf_facts *elf)
{
	return elf && (want->need == NEED_COMMAND || !elf_is_library(elf));
}

static int load_if_library(const struct gathering *so_far, const struct want *want,
			   struct wants *wants, struct error *err)
{
	const struct elf_facts *elf = resolver_elf(so_far->resolver, want->path);
	if (want->soname)
		elf = (want->process ?: gathering_main_process(so_far))->program->elf;
	else if (!elf || is_program(want, elf))
		return 0;

	struct process *process = gathering_plugin_host(so_far, elf);
	if (process)
		return open_library(so_far, process, want, wants, err);
	if (want->soname && want->need != NEED_OPTIONAL)
		return fail(err, cure("pass the library's path"),
			    "--add %s: a static program has no loader to find it", want->soname);
	return 0;
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_program < so_far->code.count; state->next_program++) {
		const struct want *want = &so_far->code.items[state->next_program];
		if (is_program(want, resolver_elf(so_far->resolver, want->path)) &&
		    table_add(&state->started, source_real(want->path)->key) &&
		    start_program(so_far, want, wants, err) < 0)
			return -1;
	}
	/* A library is loaded into a process, so new processes have to be taken first. */
	if (wants->facts.processes.count)
		return 0;
	for (; state->next_library < so_far->code.count; state->next_library++) {
		const struct want *want = &so_far->code.items[state->next_library];
		if (load_if_library(so_far, want, wants, err) < 0)
			return request_blame(so_far->request, want->requested_as, err);
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->started);
}

const struct gatherer loader_gatherer = { .state_size = sizeof(struct state),
					  .release = release,
					  .run = run };
