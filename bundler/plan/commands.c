#include "bundler/plan/commands.h"

#include "runtime/base/text.h"

#include <errno.h>
#include <string.h>

static const char *locate(struct source *source, const char *given, struct error *err)
{
	const char *path = strchr(given, '/') ? NULL : source_find_program(source, given);
	if (path)
		return path;
	path = source_user_path(source, given);
	if (path && source_real_path(source, path))
		return given[0] == '/' ? path : source_real_place(source, path);
	if (strchr(given, '/'))
		error_set(err, "%s: %m; check the path", given);
	else
		error_set(err,
			  "%s: not found on PATH or in this folder; install it, or give its path",
			  given);
	return NULL;
}

static int check_program(struct plan *plan, const char *path, const char *real, struct error *err)
{
	struct stat status;
	if (source_lstat(&plan->source, real, &status) == 0 && !S_ISREG(status.st_mode))
		return fail(err,
			    "%s: not a regular file; name a program, and give folders to --add",
			    path);
	const struct elf_facts *elf = resolver_elf(&plan->resolver, real);
	if (!elf && errno != ENOEXEC)
		return fail(err, "cannot read %s: %m; make it readable", path);
	if (!elf)
		return fail(
			err,
			"%s: not an ELF program; name a Linux executable, and give data to --add",
			path);
	if (elf->machine && !elf_is_supported(elf))
		return fail(err,
			    "%s: built for another architecture (%s); holdall packs x86-64 and "
			    "i386 programs",
			    path, elf_machine_text(elf));
	if (elf->type != ET_EXEC && elf->type != ET_DYN && elf->type != ET_NONE)
		return fail(err,
			    "%s: an object or core file, not a program; name the linked executable",
			    path);
	if (elf->defect || elf->lacks_its_end)
		return fail(err, "%s: %s; get a whole copy of the program", path,
			    elf->defect ?: "it is truncated");
	if (!elf->interpreter &&
	    (elf->needs.count || (elf->type == ET_DYN && !elf->has_entry_point)))
		return fail(err,
			    "%s: a library, not a program; pack the program that loads it, and "
			    "give this to --add",
			    path);
	return 0;
}

const char *commands_add(struct plan *plan, const char *name, const char *given,
			 const string_list *arguments, struct error *err)
{
	const char *path = locate(&plan->source, given, err);
	const char *real = path ? source_real_path(&plan->source, path) : NULL;
	if (!real || check_program(plan, path, real, err) < 0)
		return NULL;
	struct node *node = contents_add_path(
		&plan->contents, path, contents_why(&plan->contents, NULL, "the program"), err);
	if (!node)
		return NULL;
	/* Downloads often lose this bit. */
	node->flags |= ENTRY_EXECUTABLE;

	struct command command = { name, node->path + 1,
				   .flags = arguments->count ? COMMAND_OWN_ARGV0 : 0 };
	vector_each (argument, arguments)
		vector_push(&command.arguments, *argument);
	vector_push(&plan->launch.commands, command);
	return real;
}
