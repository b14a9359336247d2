#include "bundler/gather/gathering.h"

#include "bundler/embedded/embedded.h"

#include <stdlib.h>

void gathering_free(struct gathering *gathering)
{
	free(gathering->files.items);
	free(gathering->code.items);
	free(gathering->program_names.items);
	free(gathering->added_folders.items);
	free(gathering->outward_links.items);
	table_free(&gathering->files_by_place);
	table_free(&gathering->process_by_program);
	facts_free(&gathering->facts);
	packages_free(&gathering->packages);
	if (gathering->resolver)
		resolver_free(gathering->resolver);
	pool_free(&gathering->pool);
}

const struct gathered_file *gathering_find(const struct gathering *gathering,
					   const struct source_path *place)
{
	return place ? table_get(&gathering->files_by_place, place->key) : NULL;
}

const char *gathering_tree_path(const struct gathering *gathering, const struct source_path *place)
{
	return placement_map(&gathering->placement, place);
}

uint32_t gathering_machine(const struct gathering *gathering)
{
	return gathering->facts.commands.items[0].machine;
}

bool machine_can_run(uint32_t machine, const struct elf_facts *elf)
{
	return elf_is_supported(elf) && embedded_runtime(elf->machine) &&
	       machine_family(elf->machine) == machine_family(machine);
}

struct process *gathering_main_process(const struct gathering *gathering)
{
	return gathering->facts.processes.items[0];
}

struct process *gathering_plugin_host(const struct gathering *gathering,
				      const struct elf_facts *elf)
{
	vector_each (process, &gathering->facts.processes)
		if ((*process)->interpreter && elf_same_machine((*process)->program->elf, elf))
			return *process;
	return NULL;
}

struct drivers gathering_drivers(const struct gathering *gathering)
{
	struct drivers drivers = { 0 };
	vector_each (use, &gathering->facts.driver_uses) {
		uint32_t machine = use->process->program->elf->machine;
		if (!use->process->interpreter || (drivers.kinds && drivers.machine != machine))
			continue;
		drivers.machine = machine;
		drivers.kinds |= use->kinds;
	}
	drivers.requires_gpu =
		gathering->request->require_gpu ||
		process_needs_at_start(gathering_main_process(gathering), CUDA_DRIVER);
	return drivers;
}

bool gathering_takes_from_host(const struct gathering *gathering)
{
	return gathering->request->host_libraries.count || gathering_drivers(gathering).kinds;
}
