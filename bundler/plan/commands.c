#include "bundler/plan/commands.h"

#include "bundler/embedded/embedded.h"
#include "bundler/plan/scripts.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <errno.h>
#include <string.h>

const char *commands_locate(struct source *source, const char *given, struct error *err)
{
	const char *path = strchr(given, '/') ? NULL : source_find_program(source, given);
	if (path)
		return path;
	if (source->root && !strchr(given, '/'))
		return error_set(err,
				 cure("give its path there, or ./%s for a file at hand", given),
				 "%s: not found in the root's program folders", given),
		       NULL;
	path = source_user_path(source, given);
	if (path && source_real_path(source, path))
		return given[0] == '/' ? path : source_real_place(source, path);
	if (strchr(given, '/'))
		error_set_errno(err, errno, cure("check the path"), "%s", given);
	else
		error_set(err, cure("install it, or give its path"),
			  "%s: not found on PATH or in this folder", given);
	return NULL;
}

static int check_program(struct plan *plan, const char *path, const char *real, struct error *err)
{
	struct stat status;
	if (source_lstat(&plan->source, real, &status) == 0 && !S_ISREG(status.st_mode))
		return fail(err, cure("name a program, and give folders to --add"),
			    "%s: not a regular file", path);
	const struct elf_facts *elf = resolver_elf(&plan->resolver, real);
	if (!elf && errno != ENOEXEC)
		return fail_errno(err, cure("make it readable"), "cannot read %s", path);
	if (!elf)
		return fail(err, cure("name a Linux executable, and give data to --add"),
			    "%s: not an ELF program or a #! script", path);
	if (elf->machine && (!elf_is_supported(elf) || !embedded_runtime(elf->machine)))
		return fail(err,
			    cure("holdall packs x86-64, i386 and, unless it was built without, "
				 "AArch64 programs"),
			    "%s: built for another architecture (%s)", path, elf_machine_text(elf));
	plan->launch.machine = plan->launch.machine ?: elf->machine;
	if (elf->machine && !plan_can_run(plan, elf))
		return fail(err, cure("give it a bundle of its own"),
			    "%s: built for another architecture (%s) than the main program", path,
			    elf_machine_text(elf));
	if (elf->type != ET_EXEC && elf->type != ET_DYN && elf->type != ET_NONE)
		return fail(err, cure("name the linked executable"),
			    "%s: an object or core file, not a program", path);
	if (elf->defect || elf->lacks_its_end)
		return fail(err, cure("get a whole copy of the program"), "%s: %s", path,
			    elf->defect ?: "it is truncated");
	if (!elf->interpreter &&
	    (elf->needs.count || (elf->type == ET_DYN && !elf->has_entry_point)))
		return fail(err, cure("pack the program that loads it, and give this to --add"),
			    "%s: a library, not a program", path);
	return 0;
}

/* Text that is no template. */
static const char *escape(struct pool *pool, const char *text)
{
	const char *opening = strstr(text, "${");
	if (!opening)
		return pool_copy(pool, text);
	return pool_format(pool, "%.*s$${%s", (int)(opening - text), text,
			   escape(pool, opening + 2));
}

/* Adds the file at `path`. For a script it goes on to the interpreter, and leaves in the command
 * the arguments that the kernel would put first. */
static int add_runnable(struct plan *plan, struct command *command, const char *path,
			struct why *why, int depth, struct error *err)
{
	struct pool *pool = &plan->contents.pool;
	const char *real = source_real_path(&plan->source, path),
		   *place = source_real_place(&plan->source, path);
	struct script script;
	bool is_script = depth < MAX_SCRIPT_DEPTH && script_read(&plan->source, real, &script);
	if (!is_script && check_program(plan, path, real, err) < 0)
		return -1;
	struct node *node = contents_add_path(&plan->contents, path, why, err);
	if (!node)
		return -1;
	/* Downloads often lose this bit. */
	node->flags |= ENTRY_EXECUTABLE;
	const char *in_tree = placement_map(&plan->contents.placement, place);

	if (is_script) {
		const char *interpreter = script_find_program(
			&plan->source, path, pool_copy(pool, script.shebang.interpreter), err);
		why = contents_why(&plan->contents, node, "interpreter of %s", node->path);
		if (!interpreter ||
		    add_runnable(plan, command, interpreter, why, depth + 1, err) < 0)
			return -1;
		for (size_t i = 0; i < script.shebang.argument_count; i++)
			vector_push(&command->arguments, escape(pool, script.shebang.arguments[i]));
		vector_push(&command->arguments,
			    pool_format(pool, "${ROOT}%s", escape(pool, in_tree)));
	} else {
		command->program = in_tree + 1;
		string_list_add_once(&plan->program_names, place);
	}
	vector_push(&plan->pending, (struct pending){ real, why, .is_command = true });
	return 0;
}

static int add_command(struct plan *plan, const char *name, const char *given,
		       const string_list *arguments, struct error *err)
{
	if (launch_find_command(&plan->launch, name))
		return fail(err, cure("give --entry another name"), "two programs are named %s",
			    name);
	const char *path = commands_locate(&plan->source, given, err);
	if (!path)
		return -1;
	struct why *why = plan->launch.commands.count ?
				  contents_why(&plan->contents, NULL, "the entry %s", name) :
				  contents_why(&plan->contents, NULL, "the program");
	vector_push(&plan->launch.commands, (struct command){ .name = name });
	vector_push(&plan->command_paths, path);
	struct command *command = vector_last(&plan->launch.commands);
	if (add_runnable(plan, command, path, why, 0, err) < 0)
		return -1;
	vector_each (argument, arguments)
		vector_push(&command->arguments, *argument);
	command->flags = command->arguments.count ? COMMAND_OWN_ARGV0 : 0;
	return 0;
}

int commands_add(struct plan *plan, struct error *err)
{
	const struct request *request = plan->request;
	if (add_command(plan, plan->launch.name, request->program, &request->arguments, err) < 0)
		return request_blame(request, request->program, err);
	vector_each (entry, &request->entries) {
		const char *equals = strchr(*entry, '=');
		const char *name = pool_keep(&plan->contents.pool,
					     xstrndup(*entry, (size_t)(equals - *entry)));
		/* Listing the main program among the entries is a natural thing to do. */
		const char *path = text_equal(name, plan->launch.name) ?
					   commands_locate(&plan->source, equals + 1, err) :
					   NULL;
		if (path &&
		    text_equal(source_real_path(&plan->source, path),
			       source_real_path(&plan->source, plan->command_paths.items[0])))
			continue;
		if (add_command(plan, name, equals + 1, &(string_list){ 0 }, err) < 0)
			return request_blame(request, *entry, err);
	}
	return 0;
}

static void offer_a_shell(struct plan *plan)
{
	static const char *const shells[] = { "dash", "ash", "bash" };
	for (size_t i = 0; i < COUNT(shells); i++)
		vector_each (process, &plan->processes)
			if (text_equal(path_name((*process)->program->real), shells[i]))
				redirects_offer_shell(
					&plan->redirects,
					contents_of(&plan->contents, (*process)->program->real));
}

int commands_introduce(struct plan *plan, struct error *err)
{
	if (plan->processes.count == 1 && plan->launch.commands.count == 1)
		return 0;
	for (size_t i = 0; i < plan->command_paths.count; i++) {
		const char *path = plan->command_paths.items[i];
		redirects_add(&plan->redirects, path, REACH_TO_RUN);
		const struct node *node =
			contents_of(&plan->contents, source_real_place(&plan->source, path));
		if (plan->launch.commands.count > 1 &&
		    redirects_add_name(&plan->redirects, plan->launch.commands.items[i].name, node,
				       err) < 0)
			return -1;
	}
	offer_a_shell(plan);
	return 0;
}
