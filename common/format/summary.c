#include "common/format/summary.h"

#include "common/base/text.h"
#include "common/format/exceptions.h"
#include "common/system/machines.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void summary_line(const char *label, const char *format, ...)
{
	char value[8192];
	FORMAT_INTO(value, format);
	print_line_safely("%-10s %s", label, value);
}

static void print_commands(const struct launch *launch)
{
	vector_each (command, &launch->commands) {
		cleanup_free char *arguments = string_list_join(&command->arguments, " ");
		const char *space = command->arguments.count ? " " : "";
		if (command == launch->commands.items)
			summary_line("runs", "/%s%s%s", command->program, space, arguments);
		else
			summary_line("entry", "%s = /%s%s%s", command->name, command->program,
				     space, arguments);
		cleanup_free char *defaults = string_list_join(&command->default_arguments, " ");
		if (command->default_arguments.count)
			summary_line("default", "%s, if the caller gives no arguments", defaults);
	}
	vector_each (variable, &launch->variables)
		summary_line("sets", "%s", *variable);
	vector_each (variable, &launch->file_variables)
		summary_line("sets", "%.*s to the host's file, unless the caller has set it",
			     (int)strcspn(*variable, "="), *variable);
}

static void print_host_needs(const struct launch *launch)
{
	vector_each (library, &launch->host_libraries)
		summary_line("from host", "%s%s", library->name,
			     library->needed_at_start ? "" : " (if the host has it)");
	for (uint32_t kind = 1; kind < DRIVER_ALL; kind <<= 1)
		if (launch->drivers.kinds & kind)
			summary_line("driver", "%s, from the host%s", driver_kind_name(kind),
				     kind == DRIVER_CUDA && launch->drivers.requires_gpu ?
					     "; the bundle does not run without a GPU" :
					     "");
	if (launch->host_libraries.count == 0 && !launch->drivers.kinds)
		summary_line("from host", "no library");
	vector_each (file, &launch->cuda_files) {
		cleanup_free char *targets = cuda_targets_text(file);
		summary_line("cuda", "%s /%s %s",
			     file->version ? cuda_version_text(file->version).text : "unknown",
			     file->path, targets);
	}
}

static void print_exceptions(const struct launch *launch)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector exception_list exceptions = { 0 };
	launch_list_exceptions(launch, &pool, &exceptions);
	vector_each (exception, &exceptions)
		summary_line("exception", "%s", exception->text);
}

void bundle_print_summary(const struct bundle *bundle)
{
	const struct launch *launch = &bundle->launch;
	const struct trailer *trailer = &bundle->trailer;
	size_t files = 0;
	vector_each (entry, &bundle->manifest.entries)
		files += entry_has_content(entry);

	summary_line("name", "%s (%s, format %u, packed by holdall %s)", launch->name,
		     machine_name(launch->machine), trailer->format, launch->packer_version);
	summary_line("id", "%s", text_hex(trailer->id.bytes, sizeof trailer->id.bytes).text);
	print_commands(launch);
	summary_line("size", "%s; unpacked %s in %zu files", text_size(bundle->size).text,
		     text_size(bundle->manifest.tree_size).text, files);
	if (!bundle_is_launcher(bundle))
		summary_line("payload", "tar in zstd, %" PRIu64 " bytes at offset %" PRIu64,
			     trailer->payload_size, trailer->stub_size);
	print_host_needs(launch);
	print_exceptions(launch);
	vector_each (path, &launch->writable_paths)
		summary_line("writable", "/%s, as a copy for each user", *path);
	cleanup_free char *grants = string_list_join(&launch->grants, ", ");
	if (launch->is_sandboxed)
		summary_line("sandbox", "the program runs in a sandbox, which allows %s",
			     *grants ? grants : "nothing");
}
