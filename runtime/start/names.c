/* The names of a call: which command it means, what ps shows, and the program's argv[0]. */
#include "runtime/start/start.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/format/layout.h"
#include "runtime/state/host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A bundle called "jq.holdall" is jq. */
static char *name_called_by(const char *path)
{
	char *name = xstrdup(path_name(path));
	if (text_ends_with(name, BUNDLE_SUFFIX) && strlen(name) > strlen(BUNDLE_SUFFIX))
		name[strlen(name) - strlen(BUNDLE_SUFFIX)] = '\0';
	return name;
}

void call_choose_command(struct call *call, const char *executed)
{
	cleanup_free char *name = name_called_by(call->argv0);
	call->command = launch_find_command(&call->bundle.launch, name);
	if (!call->command)
		call->command = &call->bundle.launch.commands.items[0];
	call->kernel_name = name_called_by(executed);
}

int call_choose_entry(struct call *call, const char *name, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	call->command = launch_find_command(launch, name);
	if (call->command) {
		call->argv0 = call->command->name;
		free(call->kernel_name);
		call->kernel_name = xstrdup(call->argv0);
		return 0;
	}
	cleanup_vector string_list names = { 0 };
	vector_each (command, &launch->commands)
		vector_push(&names, command->name);
	cleanup_free char *known = string_list_join(&names, ", ");
	return fail(err, cure("choose from %s", known), "the bundle has no program named '%s'",
		    name);
}

/* A link of that name to the program; null if none can be made. */
static char *make_name_link(const struct call *call, const char *root, const char *name)
{
	cleanup_free char *folder = path_join("names", call->command->name);
	cleanup_free char *link = xformat("%s/" TREE_HOSTS "/%s/%s", root, folder, name);
	if (access(link, F_OK) == 0)
		return steal(link);
	/* An extracted tree takes its links along when it moves. */
	cleanup_free char *target = path_join(
		bundle_is_launcher(&call->bundle) ? "../../../.." : root, call->command->program);
	cleanup_free char *created = host_folder_create(root, folder);
	return created && replace_link(target, link) == 0 ? steal(link) : NULL;
}

/* The kernel names a process after the path that exec is given, so a link with the caller's name
 * keeps it. Without such a link the program still runs, under its own name. */
char *call_name_link(const struct call *call, const char *root)
{
	if (text_equal(call->kernel_name, path_name(call->command->program)) ||
	    (bundle_is_launcher(&call->bundle) && text_equal(call->kernel_name, TREE_LAUNCHER)))
		return NULL;
	return make_name_link(call, root, call->kernel_name);
}

static bool is_called_through_link(const struct call *call)
{
	struct stat status;
	return !text_equal(path_name(call->argv0), path_name(call->self)) ||
	       (fstat(call->bundle.fd, &status) == 0 && status.st_nlink > 1);
}

/* A link's name is meant for the program. The name of the bundle's own file may be any, such as
 * "dot-2.43", and counts only if the program was installed under it too. */
static char *name_for_program(const struct call *call)
{
	cleanup_free char *name = name_called_by(call->argv0);
	if (manifest_path_is_plain(name) &&
	    (string_list_has(&call->command->other_names, name) || is_called_through_link(call)))
		return steal(name);
	return xstrdup(call->command->name);
}

char *call_argv0(const struct call *call, const char *root)
{
	const struct command *command = call->command;
	if (!(command->flags & COMMAND_NAMED_ARGV0)) {
		if (command->flags & COMMAND_OWN_ARGV0)
			return path_join(root, command->program);
		return xstrdup(call->argv0);
	}
	cleanup_free char *name = name_for_program(call);
	if (!(command->flags & COMMAND_OWN_ARGV0))
		return text_equal(name, path_name(call->argv0)) ? xstrdup(call->argv0) :
								  steal(name);
	char *link = NULL;
	if (!text_equal(name, path_name(command->program)))
		link = make_name_link(call, root, name);
	return link ? link : path_join(root, command->program);
}
