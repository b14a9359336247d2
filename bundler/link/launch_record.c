#include "bundler/link/launch_record.h"

#include "bundler/base/version.h"
#include "bundler/link/argv0.h"
#include "bundler/link/redirect_library.h"
#include "bundler/link/shims.h"
#include "bundler/link/variables.h"
#include "bundler/link/writable_paths.h"
#include "bundler/resolve/demands.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "runtime/checkup/checkup.h"
#include "runtime/redirect/table.h"

#include <string.h>

static void add_commands(const struct tree *tree, struct launch *launch)
{
	const struct gathering *gathering = tree->gathering;
	cleanup(table_free) struct table arguments_by_rule = { 0 };
	vector_each (directive, &gathering->facts.directives)
		if (directive->kind == DIRECTIVE_ARGUMENTS &&
		    !table_get(&arguments_by_rule, directive->path->key))
			table_put(&arguments_by_rule, directive->path->key, &directive->words);

	vector_each (gathered, &gathering->facts.commands) {
		struct command command = {
			.name = gathered->name,
			.program = gathering_tree_path(gathering, gathered->program) + 1
		};
		const string_list *arguments = gathered->arguments;
		if (arguments->count == 0)
			arguments =
				table_get(&arguments_by_rule, gathered->program->key) ?: arguments;
		vector_each (argument, arguments)
			vector_push(&command.arguments, *argument);
		if (launch->commands.count == 0)
			vector_each (argument, &gathering->request->default_arguments)
				vector_push(&command.default_arguments, *argument);
		argv0_choose(tree, gathered, &command);
		vector_push(&launch->commands, command);
	}
}

static void add_gpu(const struct tree *tree, struct launch *launch)
{
	launch->drivers = gathering_drivers(tree->gathering);
	launch->drivers.has_probe = tree_at(tree, "/" TREE_PROBE) != NULL;
	vector_each (file, &tree->gathering->facts.cuda_files) {
		struct cuda_file copy = { .path = file->path,
					  .is_vital = file->is_vital,
					  .version = file->version };
		vector_each (target, &file->targets)
			vector_push(&copy.targets, *target);
		vector_push(&launch->cuda_files, copy);
	}
}

static void add_host_library(struct launch *launch, const char *name, uint32_t machine,
			     bool needed_at_start)
{
	vector_each (known, &launch->host_libraries)
		if (known->machine == machine && text_equal(known->name, name))
			return;
	vector_push(&launch->host_libraries,
		    (struct host_library){
			    .name = name, .machine = machine, .needed_at_start = needed_at_start });
}

static void add_host_libraries(const struct gathering *gathering, struct launch *launch)
{
	vector_each (item, &gathering->facts.processes) {
		const struct process *process = *item;
		uint32_t machine = process->program->elf->machine;
		bool is_main = process == gathering_main_process(gathering);
		vector_each (need, &process->host_needs)
			add_host_library(launch, need->name, machine, is_main && need->at_start);
		vector_each (name, &gathering->request->host_libraries)
			if (process->interpreter)
				add_host_library(launch, *name, machine, false);
	}
	if (launch->drivers.kinds & DRIVER_CUDA)
		add_host_library(launch, CUDA_DRIVER, launch->drivers.machine, false);
}

struct own_libraries {
	const struct tree *tree;
	const struct search_changes *changes;
	struct launch *launch;
	struct table numbers; /* each one's index plus 1, by name */
};

static void add_own_library(struct own_libraries *own, const char *name,
			    const struct object *object, bool found_by_rpath)
{
	size_t number = (size_t)table_get(&own->numbers, name);
	if (number) {
		own->launch->own_libraries.items[number - 1].found_by_rpath |= found_by_rpath;
		return;
	}
	const char *path = tree_of(own->tree, object->real)->path + 1;
	vector_push(&own->launch->own_libraries,
		    (struct own_library){
			    .name = name, .path = path, .found_by_rpath = found_by_rpath });
	table_put(&own->numbers, name, (void *)own->launch->own_libraries.count);
}

static bool is_found_by_rpath(const struct own_libraries *own, const struct lookup *lookup)
{
	if (lookup->found_by != FOUND_BY_ORIGIN || !lookup->requester)
		return false;
	return !lookup->requester->elf->runpath ||
	       table_get(&own->changes->to_rpath,
			 tree_of(own->tree, lookup->requester->real)->path);
}

static void add_own_libraries_of(struct own_libraries *own, const struct process *process)
{
	add_own_library(own, process->interpreter->path->name, process->interpreter, false);
	vector_each (lookup, &process->lookups)
		if (!lookup_is_plugin_path(lookup))
			add_own_library(own, path_name(lookup->name), lookup->object,
					is_found_by_rpath(own, lookup));
}

/* The packed libraries that those of the host have to share, if only a preload. */
static void add_own_libraries(const struct tree *tree, const struct search_changes *changes,
			      struct launch *launch)
{
	const struct gathering *gathering = tree->gathering;
	struct own_libraries own = { .tree = tree, .changes = changes, .launch = launch };
	const struct process *main = gathering_main_process(gathering);
	vector_each (process, &gathering->facts.processes)
		if (process_loads_drivers(gathering, *process))
			add_own_libraries_of(&own, *process);
	const struct process *host = gathering_plugin_host(gathering, main->program->elf);
	if (host)
		add_own_libraries_of(&own, host);
	table_free(&own.numbers);
}

/* By the path that is opened, so that a lost link counts too. */
static void add_vital_file(const struct tree *tree, const struct tree_node *node,
			   struct launch *launch)
{
	const struct tree_node *file = node ? tree_behind(tree, node->path) : NULL;
	if (file)
		vector_push(&launch->vital_files,
			    (struct vital_file){ .path = node->path + 1, .size = file->size });
}

static void add_vital_files(const struct tree *tree, struct launch *launch)
{
	const struct process *process = gathering_main_process(tree->gathering);
	add_vital_file(tree, tree_of(tree, tree->gathering->facts.commands.items[0].program),
		       launch);
	if (!process->interpreter)
		return;
	add_vital_file(tree, tree_at(tree, "/" REDIRECT_TABLE), launch);
	add_vital_file(tree, redirect_library_find(tree, launch->machine), launch);
	add_vital_file(tree, tree_of(tree, process->program->real)->shim, launch);
	add_vital_file(tree, tree_of(tree, process->interpreter->real), launch);
	vector_each (lookup, &process->lookups)
		if (lookup->at_start)
			add_vital_file(tree, tree_of(tree, source_place(lookup->path)), launch);
}

static void add_writable_paths(const struct tree *tree, struct launch *launch)
{
	vector_each (given, &tree->gathering->request->writable_paths)
		string_list_add_once(&launch->writable_paths,
				     writable_path_find(tree, *given).node->path + 1);
}

void launch_record_make(struct tree *tree, const struct search_changes *changes,
			struct launch *launch)
{
	const struct gathering *gathering = tree->gathering;
	*launch = (struct launch){
		.name = gathering->facts.commands.items[0].name,
		.packer_version = HOLDALL_VERSION,
		.machine = gathering_machine(gathering),
		.demands = demands_of(gathering_main_process(gathering)),
		.is_sandboxed = gathering->request->sandbox,
		.has_mount_namespace = gathering->request->paths == PATHS_MOUNT,
		.mounts = launch->mounts,
	};
	if (launch->demands.flags & DEMAND_SMALL_INODES)
		warn("small-inodes", cure(SMALL_INODES_CURE), "%s " SMALL_INODES_MESSAGE,
		     launch->name);
	vector_each (word, &gathering->request->grants)
		string_list_add_once(&launch->grants, *word);
	add_commands(tree, launch);
	variables_add(tree, launch);
	add_writable_paths(tree, launch);
	add_gpu(tree, launch);
	add_host_libraries(gathering, launch);
	add_own_libraries(tree, changes, launch);
	add_vital_files(tree, launch);
}
