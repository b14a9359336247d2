#include "common/format/exceptions.h"

#include <string.h>

static void add_variables(const string_list *variables, const char *how, struct pool *pool,
			  exception_list *list)
{
	vector_each (variable, variables) {
		const char *name = pool_keep(pool, xstrndup(*variable, strcspn(*variable, "=")));
		vector_push(list, (struct exception){
					  .kind = "variable",
					  .subject = name,
					  .text = pool_format(pool, "%s is set%s", name, how) });
	}
}

static void add_dropped_variables(const struct launch *launch, struct pool *pool,
				  exception_list *list)
{
	cleanup_vector string_list names = { 0 };
	vector_each (command, &launch->commands)
		vector_each (name, &command->dropped_variables)
			string_list_add_once(&names, *name);
	vector_each (name, &names)
		vector_push(list,
			    (struct exception){
				    .kind = "variable",
				    .subject = *name,
				    .text = pool_format(pool, "Python does not get the caller's %s",
							*name) });
}

static void add_argv0(const struct command *command, struct pool *pool, exception_list *list)
{
	if (!(command->flags & (COMMAND_OWN_ARGV0 | COMMAND_NAMED_ARGV0)))
		return;
	const char *value = "the program's name, or the name of the symlink or hard link that it "
			    "is run through";
	if (command->flags & COMMAND_OWN_ARGV0)
		value = "the program's path in the unpacked bundle";
	vector_push(list, (struct exception){ .kind = "argv0",
					      .subject = command->name,
					      .text = pool_format(pool, "argv[0] of %s is %s",
								  command->name, value) });
}

void launch_list_exceptions(const struct launch *launch, struct pool *pool, exception_list *list)
{
	add_variables(&launch->variables, "", pool, list);
	add_variables(&launch->file_variables, ", unless the caller has set it", pool, list);
	add_dropped_variables(launch, pool, list);
	vector_each (command, &launch->commands)
		add_argv0(command, pool, list);
	if (launch->has_mount_namespace)
		vector_push(list,
			    (struct exception){
				    .kind = "mount",
				    .subject = "",
				    .text = "--paths mount: the program runs in a mount namespace "
					    "and, unless run by root, a user namespace" });
	if (launch->drivers.kinds)
		vector_push(list,
			    (struct exception){
				    .kind = "lock-limit",
				    .subject = "",
				    .text = "the soft RLIMIT_LOCKS changes on a host whose driver "
					    "requires libraries other than the bundle's" });
}
