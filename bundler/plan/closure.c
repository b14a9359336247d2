#include "bundler/plan/closure.h"

#include "bundler/plan/scripts.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

enum { PROBLEMS_NAMED = 8 };

/* Fails with the first problem, and names the others so that one try shows them all. */
static int fail_on_problems(const struct process *process, const char *added, struct error *err)
{
	const struct problem *problem = process->problems.items;
	error_set(err, cure("%s", problem->cure), "%s", problem->message);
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

static int close_program(struct plan *plan, struct pending item, const char *real,
			 struct error *err)
{
	if (has_process(plan, real))
		return 0;
	struct process *process = process_start(&plan->resolver, real);
	if (process->problems.count == 0)
		return adopt_process(plan, process, err);
	if (item.is_command)
		return fail_on_problems(process, NULL, err);
	/* Vendors ship builds for several machines side by side. */
	bool is_foreign = !process->interpreter && !plan_plugin_host(plan, process->program->elf);
	if (!is_foreign && !item.by_rule)
		return fail_on_problems(process, item.name, err);
	warn("pack", NO_CURE, "%s will not run from the bundle: %s", real,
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
	if (process->problems.count && !item.by_rule)
		return fail_on_problems(process, item.name, err);
	if (process->problems.count) {
		debug("left unresolved: %s", process->problems.items[0].message);
		process->problems.count = 0;
		process->lookups.count = lookups;
		process->objects.count = objects;
		return 0;
	}
	if (object && !item.by_rule && !strchr(item.name, '/'))
		vector_push(&plan->added_libraries, object->path);
	if (object && item.by_name && strchr(item.name, '/'))
		make_findable(plan, process, item.name, object);
	return add_lookups(plan, process, lookups, item.why, err);
}

static int close_soname(struct plan *plan, struct pending item, struct error *err)
{
	const struct process *asking = item.process ?: plan->processes.items[0];
	struct process *process = plan_plugin_host(plan, asking->program->elf);
	if (process)
		return close_library(plan, process, item, err);
	return item.by_rule ?
		       0 :
		       fail(err, cure("give the library's path"),
			    "--add %s: a static program has no loader to find it", item.name);
}

/* Returns 1 if it is a library and has to wait. */
static int close_item(struct plan *plan, struct pending item, bool libraries_too, struct error *err)
{
	if (!strchr(item.name, '/'))
		return libraries_too ? close_soname(plan, item, err) : 1;
	const char *real = source_real_path(&plan->source, item.name);
	if (!real)
		return fail_errno(err, cure("check the path"), "cannot read %s", item.name);
	const struct elf_facts *elf = resolver_elf(&plan->resolver, real);
	if (!elf)
		return scripts_add_interpreter(plan, real, err);
	if (item.is_command || !elf_is_library(elf))
		return close_program(plan, item, real, err);
	if (!libraries_too)
		return 1;
	struct process *process = plan_plugin_host(plan, elf);
	return process ? close_library(plan, process, item, err) : 0;
}

int closure_complete(struct plan *plan, struct error *err)
{
	/* Programs go first, since a library needs a process to be loaded into. Scripts add more.
	 */
	size_t waiting = 0;
	for (size_t i = 0; i < plan->pending.count; i++) {
		struct pending item = plan->pending.items[i];
		int result = close_item(plan, item, false, err);
		if (result < 0)
			return -1;
		if (result > 0)
			plan->pending.items[waiting++] = item;
	}
	plan->pending.count = 0;
	for (size_t i = 0; i < waiting; i++)
		if (close_item(plan, plan->pending.items[i], true, err) < 0)
			return request_blame(plan->request, plan->pending.items[i].name, err);
	return 0;
}
