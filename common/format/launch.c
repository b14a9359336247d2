#include "common/format/launch.h"

#include "common/base/text.h"
#include "common/format/manifest.h"
#include "common/system/machines.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

static const char *read_name(struct cursor *fields)
{
	const char *name = cursor_string(fields);
	fields->failed |= !manifest_path_is_plain(name) || strchr(name, '/');
	return name;
}

static const char *read_path(struct cursor *fields)
{
	const char *path = cursor_string(fields);
	fields->failed |= !manifest_path_is_plain(path);
	return path;
}

static void read_variable(string_list *list, struct cursor *fields)
{
	vector_push(list, cursor_string(fields));
	fields->failed |= !strchr(*vector_last(list), '=');
}

static uint32_t read_machine(struct cursor *fields)
{
	uint32_t machine = cursor_u32(fields);
	fields->failed |= !machine_name(machine);
	return machine;
}

static struct cuda_file read_cuda_file(struct cursor *fields)
{
	struct cuda_file file = { .is_vital = cursor_number(fields, 1) };
	file.version = cursor_u32(fields);
	file.path = read_path(fields);
	for (uint64_t left = cursor_number(fields, 2); left && !fields->failed; left--) {
		struct cuda_target target = { .is_ptx = cursor_number(fields, 1) };
		target.suffix = (char)cursor_number(fields, 1);
		target.capability = (uint16_t)cursor_number(fields, 2);
		fields->failed |= !strchr("af", target.suffix);
		vector_push(&file.targets, target);
	}
	/* The first bundles end here. */
	for (size_t i = 0; i < file.targets.count && fields->left; i++)
		file.targets.items[i].is_zstd = cursor_number(fields, 1);
	return file;
}

/* The records on what the bundle wants of its host. */
static bool read_host_record(struct launch *launch, enum record_tag tag, struct cursor *fields)
{
	switch (tag) {
	case RECORD_HOST_LIBRARY: {
		struct host_library library = { .machine = read_machine(fields) };
		library.needed_at_start = cursor_number(fields, 1);
		library.name = read_name(fields);
		vector_push(&launch->host_libraries, library);
		return true;
	}
	case RECORD_OWN_LIBRARY: {
		struct own_library library = { .name = read_name(fields) };
		library.path = read_path(fields);
		library.found_by_rpath = cursor_number(fields, 1);
		vector_push(&launch->own_libraries, library);
		return true;
	}
	case RECORD_DEMANDS:
		launch->demands.flags = cursor_u32(fields);
		launch->demands.kernel = cursor_u32(fields);
		launch->demands.processor_level = cursor_u32(fields);
		return true;
	case RECORD_DRIVERS:
		launch->drivers.machine = read_machine(fields);
		launch->drivers.kinds = cursor_u32(fields) & DRIVER_ALL;
		launch->drivers.has_probe = cursor_number(fields, 1);
		launch->drivers.requires_gpu = cursor_number(fields, 1);
		return true;
	case RECORD_SANDBOX:
		launch->is_sandboxed = true;
		return true;
	case RECORD_WRITABLE_PATH:
		vector_push(&launch->writable_paths, read_path(fields));
		return true;
	case RECORD_MOUNT_NAMESPACE:
		launch->has_mount_namespace = true;
		return true;
	case RECORD_MOUNT: {
		struct mount mount = { .yields_to_host = cursor_number(fields, 1) };
		mount.place = read_path(fields);
		mount.path = read_path(fields);
		vector_push(&launch->mounts, mount);
		return true;
	}
	case RECORD_GRANT:
		vector_push(&launch->grants, cursor_string(fields));
		return true;
	case RECORD_CUDA_FILE:
		vector_push(&launch->cuda_files, read_cuda_file(fields));
		return true;
	default:
		return false;
	}
}

static void add_to_command(struct command *command, enum record_tag tag, struct cursor *fields)
{
	if (tag == RECORD_ARGUMENT)
		vector_push(&command->arguments, cursor_string(fields));
	else if (tag == RECORD_DEFAULT_ARGUMENT)
		vector_push(&command->default_arguments, cursor_string(fields));
	else if (tag == RECORD_OTHER_NAME)
		vector_push(&command->other_names, read_name(fields));
	else
		vector_push(&command->dropped_variables, read_name(fields));
}

static bool read_record(void *target, enum record_tag tag, struct cursor *fields)
{
	struct launch *launch = target;
	switch (tag) {
	case RECORD_BUNDLE:
		launch->machine = read_machine(fields);
		launch->name = read_name(fields);
		launch->packer_version = cursor_string(fields);

		return true;
	case RECORD_COMMAND: {
		struct command command = { .flags = cursor_u32(fields) };
		command.name = read_name(fields);
		command.program = read_path(fields);
		vector_push(&launch->commands, command);
		return true;
	}
	case RECORD_ARGUMENT:
	case RECORD_DEFAULT_ARGUMENT:
	case RECORD_OTHER_NAME:
	case RECORD_DROPPED_VARIABLE:
		fields->failed |= launch->commands.count == 0;
		if (!fields->failed)
			add_to_command(vector_last(&launch->commands), tag, fields);
		return true;
	case RECORD_VARIABLE:
	case RECORD_FILE_VARIABLE:
		read_variable(tag == RECORD_VARIABLE ? &launch->variables : &launch->file_variables,
			      fields);
		return true;
	case RECORD_VITAL_FILE: {
		struct vital_file file = { .size = cursor_u64(fields) };
		file.path = read_path(fields);
		vector_push(&launch->vital_files, file);
		return true;
	}
	default:
		return read_host_record(launch, tag, fields);
	}
}

int launch_parse(struct cursor records, struct launch *launch, struct error *err)
{
	if (records_read(records, read_record, launch, err) < 0)
		return -1;
	if (!launch->name || launch->commands.count == 0)
		return fail_damaged(err, "the launch record specifies no program");
	return 0;
}

void launch_free(struct launch *launch)
{
	vector_each (command, &launch->commands) {
		free(command->arguments.items);
		free(command->default_arguments.items);
		free(command->other_names.items);
		free(command->dropped_variables.items);
	}
	free(launch->commands.items);
	free(launch->variables.items);
	free(launch->file_variables.items);
	free(launch->host_libraries.items);
	free(launch->own_libraries.items);
	free(launch->vital_files.items);
	free(launch->grants.items);
	free(launch->mounts.items);
	free(launch->writable_paths.items);
	cuda_files_free(&launch->cuda_files);
	*launch = (struct launch){ 0 };
}

const struct command *launch_find_command(const struct launch *launch, const char *name)
{
	vector_each (command, &launch->commands)
		if (text_equal(command->name, name))
			return command;
	return NULL;
}

const struct own_library *launch_find_own_library(const struct launch *launch, const char *name)
{
	vector_each (library, &launch->own_libraries)
		if (text_equal(library->name, name))
			return library;
	return NULL;
}
