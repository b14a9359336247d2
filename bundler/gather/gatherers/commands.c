/* The programs by which a bundle can be started: the main one, and each --entry. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/embedded/embedded.h"
#include "bundler/resolve/script.h"

#include "common/base/text.h"
#include "common/format/template.h"

#include <string.h>

struct command_listing {
	const struct gathering *so_far;
	struct wants *wants;
	uint32_t machine; /* of the main program */
	struct table names;
};

static int check_machine(struct command_listing *listing, const char *path,
			 const struct elf_facts *elf, struct error *err)
{
	if (!elf_is_supported(elf))
		return fail(err, cure("holdall packs x86-64, i386 and AArch64 programs"),
			    "%s: built for another architecture (%s)", path, elf_machine_text(elf));
	if (!embedded_runtime(elf->machine))
		return fail(err,
			    cure("use a release of holdall, or build it with a compiler for that "
				 "architecture"),
			    "%s: this build of holdall cannot pack %s programs", path,
			    elf_machine_text(elf));
	if (!listing->machine)
		listing->machine = elf->machine;
	if (!machine_can_run(listing->machine, elf))
		return fail(err, cure("pack it as a separate bundle"),
			    "%s: built for a different architecture (%s) than the main program",
			    path, elf_machine_text(elf));
	return 0;
}

static int check_program(struct command_listing *listing, const struct source_path *program,
			 struct error *err)
{
	const char *path = program->text;
	if (!source_is_file(program))
		return fail(err, cure("specify a program, and pass directories to --add"),
			    "%s: not a regular file", path);
	const struct elf_facts *elf = resolver_elf(listing->so_far->resolver, program);
	if (!elf && errno != ENOEXEC)
		return fail_errno(err, cure("make it readable"), "cannot read %s", path);
	if (!elf)
		return fail(err, cure("specify a Linux executable, and pass data files to --add"),
			    "%s: not an ELF program or a #! script", path);
	if (elf->machine && check_machine(listing, path, elf, err) < 0)
		return -1;
	if (elf->type != ET_EXEC && elf->type != ET_DYN && elf->type != ET_NONE)
		return fail(err, cure("specify the linked executable"),
			    "%s: an object or core file, not a program", path);
	if (elf->defect || elf->lacks_its_end)
		return fail(err, cure("get a complete copy of the program"), "%s: %s", path,
			    elf->defect ?: "it is truncated");
	if (!elf->interpreter &&
	    (elf->needs.count || (elf->type == ET_DYN && !elf->has_entry_point)))
		return fail(err,
			    cure("pack the program that loads it, and pass the library to --add"),
			    "%s: a library, not a program", path);
	return 0;
}

struct new_command {
	struct gathered_command command;
	string_list *arguments;
	const char *requested_as;
};

/* Wants the file at `path`. For a script it goes on to the interpreter, and gives the command the
 * arguments that the kernel would put first. */
static int want_runnable(struct command_listing *listing, struct new_command *new,
			 const struct source_path *path, const struct file_reason *reason,
			 int depth, struct error *err)
{
	struct wants *wants = listing->wants;
	struct script script;
	bool is_script = depth < MAX_SCRIPT_DEPTH && script_read(path, &script);
	vector_push(&wants->files, (struct want){
					   .path = path,
					   .reason = reason,
					   .need = NEED_COMMAND,
					   .role = depth == 0 ? ROLE_APPLICATION : ROLE_HELPER,
					   .is_program_name = !is_script,
					   .requested_as = new->requested_as,
				   });
	if (!is_script) {
		new->command.program = source_place(path);
		return check_program(listing, path, err);
	}

	const struct source_path *real = source_real(path);
	const struct source_path *interpreter =
		script_find_program(listing->so_far->source, path, script.shebang.interpreter, err);
	reason = wants_reason(wants, REASON_OTHER, real, "interpreter of %s",
			      gathering_tree_path(listing->so_far, real));
	if (!interpreter || want_runnable(listing, new, interpreter, reason, depth + 1, err) < 0)
		return -1;
	for (size_t i = 0; i < script.shebang.argument_count; i++)
		vector_push(new->arguments,
			    pool_keep(wants->pool, template_escape(script.shebang.arguments[i])));
	cleanup_free char *in_tree =
		template_escape(gathering_tree_path(listing->so_far, source_place(path)));
	vector_push(new->arguments, pool_format(wants->pool, "${ROOT}%s", in_tree));
	return 0;
}

static int add_command(struct command_listing *listing, const char *name, const char *given,
		       const char *requested_as, struct error *err)
{
	struct wants *wants = listing->wants;
	const struct source_path *path = source_locate_program(listing->so_far->source, given, err);
	if (!path)
		return -1;
	bool is_main = wants->facts.commands.count == 0;
	if (!table_add(&listing->names, name)) {
		/* Listing the main program among the entries is a natural thing to do. */
		const struct gathered_command *main = wants->facts.commands.items;
		if (text_equal(name, main->name) && source_real(path) == source_real(main->path))
			return 0;
		return fail(err, cure("use another name in --entry"), "two programs are named %s",
			    name);
	}

	struct new_command new = { .arguments = pool_new(wants->pool, string_list),
				   .requested_as = requested_as };
	pool_adopt(wants->pool, new.arguments);
	new.command = (struct gathered_command){
		.name = name,
		.path = path,
		.final_program = script_final_program(listing->so_far->source, path),
		.arguments = new.arguments,
	};
	const struct file_reason *reason;
	if (is_main)
		reason = wants_reason(wants, REASON_MAIN_PROGRAM, NULL, "the program");
	else
		reason = wants_reason(wants, REASON_OTHER, NULL, "the entry %s", name);
	if (want_runnable(listing, &new, path, reason, 0, err) < 0)
		return -1;
	for (size_t i = 0; is_main && i < listing->so_far->request->arguments.count; i++)
		vector_push(new.arguments, listing->so_far->request->arguments.items[i]);
	new.command.machine = listing->machine;
	vector_push(&wants->facts.commands, new.command);
	return 0;
}

static int add_commands(struct command_listing *listing, struct error *err)
{
	const struct request *request = listing->so_far->request;
	if (add_command(listing, request_name(request), request->program, request->program, err) <
	    0)
		return request_blame(request, request->program, err);
	vector_each (entry, &request->entries) {
		const char *equals = strchr(*entry, '=');
		const char *name = pool_keep(listing->wants->pool,
					     xstrndup(*entry, (size_t)(equals - *entry)));
		if (add_command(listing, name, equals + 1, *entry, err) < 0)
			return request_blame(request, *entry, err);
	}
	return 0;
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	if (so_far->facts.commands.count)
		return 0;
	struct command_listing listing = { .so_far = so_far, .wants = wants };
	int result = add_commands(&listing, err);
	table_free(&listing.names);
	return result;
}

const struct gatherer commands_gatherer = { .run = run };
