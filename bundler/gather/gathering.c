#include "bundler/gather/gathering.h"

#include "bundler/embedded/embedded.h"
#include "common/base/text.h"

#include <stdlib.h>

void gathering_free(struct gathering *gathering)
{
	free(gathering->files.items);
	free(gathering->code.items);
	free(gathering->program_names.items);
	free(gathering->added_folders.items);
	free(gathering->outward_links.items);
	free(gathering->parts.items);
	free(gathering->served_later.items);
	table_free(&gathering->left_out);
	table_free(&gathering->role_by_package);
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

const struct source_path *gathering_whole_folder(const struct gathering *gathering)
{
	const char *given = gathering->request->whole_folder;
	return given ? source_real(source_given(gathering->source, given)) : NULL;
}

bool gathering_is_thorough(const struct gathering *gathering)
{
	return !gathering->request->minimal && !gathering->locked_paths;
}

static bool is_under_any(const struct source_path *path, const source_path_list *folders)
{
	vector_each (folder, folders)
		if (source_under(path, *folder))
			return true;
	return false;
}

bool gathering_is_in_vendor_folder(const struct gathering *gathering,
				   const struct source_path *path)
{
	return is_under_any(path, &gathering->facts.vendor_folders);
}

bool gathering_is_in_environment(const struct gathering *gathering, const struct source_path *path)
{
	return is_under_any(path, &gathering->facts.environments);
}

bool gathering_is_locked(const struct gathering *gathering, const struct source_path *place)
{
	cleanup_free char *printable = text_printable(gathering_tree_path(gathering, place));
	return table_get(gathering->locked_paths, printable);
}

enum role gathering_role_of(const struct gathering *gathering,
			    const struct installed_package *package)
{
	if (!package)
		return ROLE_NONE;
	return (enum role)(uintptr_t)table_get(&gathering->role_by_package, package->key);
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
