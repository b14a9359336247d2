#include "bundler/plan/launch_record.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"
#include "common/system/machines.h"
#include "runtime/redirect/table.h"

static void add_host_library(struct launch *launch, struct host_library library)
{
	vector_each (known, &launch->host_libraries)
		if (known->machine == library.machine && text_equal(known->name, library.name))
			return;
	vector_push(&launch->host_libraries, library);
}

static void add_own_library(struct plan *plan, const char *name, const struct object *object,
			    bool found_by_rpath)
{
	const struct node *node = contents_of(&plan->contents, object->real);
	struct own_library *known =
		(struct own_library *)launch_find_own_library(&plan->launch, name);
	if (known)
		known->found_by_rpath |= found_by_rpath;
	else if (node)
		vector_push(&plan->launch.own_libraries,
			    (struct own_library){ name, node->path + 1, found_by_rpath });
}

static void add_own_libraries(struct plan *plan, const struct process *process)
{
	if (!process->interpreter)
		return;
	add_own_library(plan, path_name(process->interpreter->path), process->interpreter, false);
	vector_each (lookup, &process->lookups)
		if (lookup->requester || lookup->name == path_name(lookup->name))
			add_own_library(plan, path_name(lookup->name), lookup->object,
					lookup->found_by == FOUND_BY_ORIGIN && lookup->requester &&
						!lookup->requester->elf->runpath);
}

void launch_record_add_host_libraries(struct plan *plan)
{
	struct launch *launch = &plan->launch;
	vector_each (process, &plan->processes) {
		uint32_t machine = (*process)->program->elf->machine;
		vector_each (need, &(*process)->host_needs)
			add_host_library(
				launch,
				(struct host_library){ need->name, machine,
						       need->at_start &&
							       process == plan->processes.items });
		vector_each (name, &plan->request->host_libraries)
			if ((*process)->interpreter)
				add_host_library(launch,
						 (struct host_library){ *name, machine, false });
	}

	if (launch->drivers.kinds & DRIVER_CUDA)
		add_host_library(launch, (struct host_library){ CUDA_DRIVER,
								launch->drivers.machine, false });
	const struct process *first =
		plan_plugin_host(plan, plan->processes.items[0]->program->elf);
	vector_each (process, &plan->processes)
		if (launch->drivers.kinds && plan_loads_drivers(plan, *process))
			add_own_libraries(plan, *process);
	if (first && plan_takes_from_host(plan))
		add_own_libraries(plan, first);
}

static void add_vital_file(struct plan *plan, const char *path)
{
	const struct node *node = contents_behind(&plan->contents, path);
	if (node)
		vector_push(&plan->launch.vital_files, (struct vital_file){ path + 1, node->size });
}

void launch_record_add_vital_files(struct plan *plan)
{
	const struct process *process = plan->processes.items[0];
	const struct node *program = contents_of(&plan->contents, process->program->real);
	struct pool *pool = &plan->contents.pool;
	add_vital_file(plan, pool_format(pool, "/%s", plan->launch.commands.items[0].program));
	if (!program->slot)
		return;
	add_vital_file(plan, "/" REDIRECT_TABLE);
	add_vital_file(plan, pool_format(pool, "/" TREE_PRIVATE "/redirect-%s.so",
					 machine_name(plan->launch.machine)));
	add_vital_file(plan, program->slot->interpreter->path);
	add_vital_file(plan, contents_of(&plan->contents, process->interpreter->real)->path);
	/* By the name that the loader opens, so that a lost link counts too. */
	vector_each (lookup, &process->lookups) {
		const char *place =
			lookup->at_start ? source_real_place(&plan->source, lookup->path) : NULL;
		if (place)
			add_vital_file(plan, placement_map(&plan->contents.placement, place));
	}
}
