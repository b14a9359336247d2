#include "bundler/plan/closure.h"

#include "runtime/base/path.h"
#include "runtime/base/text.h"

#include <string.h>

enum { PROBLEMS_NAMED = 8 };

/* Fails with the first problem, and names the others so that one try shows them all. */
static int fail_on_problems(const struct process *process, const char *added, struct error *err)
{
	const struct problem *problem = process->problems.items;
	error_set(err, "%s; %s", problem->message, problem->cure);
	if (added && strchr(added, '/'))
		error_add_cure(err, "or leave out %s with --exclude", added);
	cleanup_vector string_list others = { 0 };
	for (size_t i = 1; i < process->problems.count && others.count < PROBLEMS_NAMED; i++)
		if (!text_equal(process->problems.items[i].name, problem->name))
			string_list_add_once(&others, process->problems.items[i].name);
	cleanup_free char *names = string_list_join(&others, ", ");
	return others.count ? fail_with_cure(err, "also unresolved: %s", names) : -1;
}

/* The links that lead to a folder matter if a file's own path or the system's names go through
 * them. Those in the packer's -L and LD_LIBRARY_PATH are no part of the bundle. */
static int add_lookups(struct plan *plan, const struct process *process, size_t first,
		       struct why *why, struct error *err)
{
	for (size_t i = first; i < process->lookups.count; i++) {
		const struct lookup *lookup = &process->lookups.items[i];
		const struct node *requester =
			lookup->requester ? contents_of(&plan->contents, lookup->requester->real) :
					    NULL;
		const char *path = lookup->found_by == FOUND_BY_USER ?
					   source_real_place(&plan->source, lookup->path) :
					   lookup->path;
		struct why *reason = requester ? contents_why(&plan->contents, requester,
							      "needed by %s", requester->path) :
						 why;
		if (!contents_add_path(&plan->contents, path ?: lookup->path, reason, err))
			return -1;
	}
	return 0;
}

static bool has_process(const struct plan *plan, const char *real)
{
	vector_each (process, &plan->processes)
		if (text_equal((*process)->program->real, real))
			return true;
	return false;
}

static int adopt_process(struct plan *plan, struct process *process, struct error *err)
{
	vector_push(&plan->processes, process);
	if (!process->interpreter)
		return 0;
	struct node *program = contents_of(&plan->contents, process->program->real);
	struct why *why = contents_why(&plan->contents, program, "loader of %s", program->path);
	if (!contents_add_path(&plan->contents, process->interpreter->path, why, err))
		return -1;
	return add_lookups(plan, process, 0, why, err);
}

int closure_add_program(struct plan *plan, const char *real, struct error *err)
{
	if (has_process(plan, real))
		return 0;
	struct process *process = process_start(&plan->resolver, real);
	if (process->problems.count)
		return fail_on_problems(process, NULL, err);
	return adopt_process(plan, process, err);
}

static int close_helper(struct plan *plan, struct pending item, const char *real, struct error *err)
{
	if (has_process(plan, real))
		return 0;
	struct process *process = process_start(&plan->resolver, real);
	if (process->problems.count == 0)
		return adopt_process(plan, process, err);
	/* Vendors ship builds for several machines side by side. */
	bool is_foreign = !process->interpreter && !plan_plugin_host(plan, process->program->elf);
	if (!is_foreign && !item.optional)
		return fail_on_problems(process, item.name, err);
	report("warning: %s will not run from the bundle: %s", real,
	       process->problems.items[0].message);
	return 0;
}

static void make_findable(struct plan *plan, struct process *process, const char *path,
			  struct object *object)
{
	process_add_lookup(process, path_name(path), path, object);
	const char *soname = object->elf->soname;
	if (!soname || strchr(soname, '/') || !*soname)
		return;
	cleanup_free char *folder = path_folder(path);
	const char *sibling = pool_keep(&plan->contents.pool, path_join(folder, soname));
	const char *real = source_real_path(&plan->source, sibling);
	process_add_lookup(process, soname, real && text_equal(real, object->real) ? sibling : path,
			   object);
}

static int close_library(struct plan *plan, struct process *process, struct pending item,
			 struct error *err)
{
	size_t lookups = process->lookups.count, objects = process->objects.count;
	struct object *object = process_open(process, item.name);
	if (process->problems.count && !item.optional)
		return fail_on_problems(process, item.name, err);
	if (process->problems.count) {
		debug("left unresolved: %s", process->problems.items[0].message);
		process->problems.count = 0;
		process->lookups.count = lookups;
		process->objects.count = objects;
		return 0;
	}
	if (object && item.by_name && strchr(item.name, '/'))
		make_findable(plan, process, item.name, object);
	return add_lookups(plan, process, lookups, item.why, err);
}

static int close_item(struct plan *plan, struct pending item, struct error *err)
{
	const char *real =
		strchr(item.name, '/') ? source_real_path(&plan->source, item.name) : NULL;
	const struct elf_facts *elf =
		real ? resolver_elf(&plan->resolver, real) : plan->processes.items[0]->program->elf;
	if (!elf)
		return fail(err, "cannot read %s: %m; check the path", item.name);
	if (real && !elf_is_library(elf))
		return close_helper(plan, item, real, err);
	struct process *process = plan_plugin_host(plan, elf);
	if (process)
		return close_library(plan, process, item, err);
	if (real || item.optional)
		return 0;
	return fail(err,
		    "--add %s: a static program has no loader to find it; give the library's path",
		    item.name);
}

static bool is_program(struct plan *plan, const struct pending *item)
{
	const char *real =
		strchr(item->name, '/') ? source_real_path(&plan->source, item->name) : NULL;
	const struct elf_facts *elf = real ? resolver_elf(&plan->resolver, real) : NULL;
	return elf && !elf_is_library(elf);
}

int closure_complete(struct plan *plan, struct error *err)
{
	/* Programs go first, since a library needs a process to be loaded into. */
	for (int programs = 1; programs >= 0; programs--)
		vector_each (item, &plan->pending)
			if (is_program(plan, item) == programs && close_item(plan, *item, err) < 0)
				return -1;
	plan->pending.count = 0;
	return 0;
}
