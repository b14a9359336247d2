#include "bundler/link/argv0.h"

#include "bundler/resolve/uses.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

/* Patterns of imported symbols. */
static const char *const name_functions[] = {
	"strrchr",     "*basename",   "__progname", "program_invocation_short_name",
	"getprogname", "_Z*5rfindE*", NULL,
};
static const char *const folder_functions[] = {
	"dirname",	    "realpath",	       "__realpath_chk",     "canonicalize_file_name",
	"strrchr",	    "memrchr",	       "g_path_get_dirname", "_Z*5rfindE*",
	"_Z*find_last_of*", "_Z*parent_path*", "_ZN4llvm3sys*",	     NULL,
};

/* Programs that may lie in the system's own folders and still look for their parts from argv[0],
 * each known by a variable that it reads. */
static const char *const relocatable_marks[] = {
	"GCC_EXEC_PREFIX", "LDEMULATION",   "GDBHISTFILE",
	"CMAKE_ROOT",	   "EMACSLOADPATH", "SELFAUTOLOC",
};

struct program {
	const struct tree *tree;
	const struct gathered_command *command;
	const struct source_path *real;
	const struct process *process;
	const string_list *imports;
};

static struct program program_of(const struct tree *tree, const struct gathered_command *command)
{
	const struct gathering *gathering = tree->gathering;
	const struct source_path *real = source_real(command->program);
	return (struct program){ .tree = tree,
				 .command = command,
				 .real = real,
				 .process = table_get(&gathering->process_by_program, real->key),
				 .imports = &resolver_uses(gathering->resolver, real)->imports };
}

static bool imports_any(const struct program *program, const char *const *patterns)
{
	vector_each (name, program->imports)
		if (path_matches_any(*name, patterns))
			return true;
	return false;
}

/* A static program imports nothing, so it may call any function. */
static bool may_call_any(const struct program *program, const char *const *patterns)
{
	return !program->process->interpreter || imports_any(program, patterns);
}

/* Such a rule is for an interpreter, which tells its scripts how to start it again. */
static bool has_arguments_by_rule(const struct program *program)
{
	vector_each (directive, &program->tree->gathering->facts.directives)
		if (directive->kind == DIRECTIVE_ARGUMENTS &&
		    directive->path == program->command->program)
			return true;
	return false;
}

/* Whether the folder is one like /usr/bin, where what lies around a program is not its own. */
static bool is_shared_folder(const char *folder)
{
	static const char *const folders[] = { "/bin",		 "/sbin",      "/usr/bin",
					       "/usr/sbin",	 "/usr/games", "/usr/local/bin",
					       "/usr/local/sbin" };
	for (size_t i = 0; i < COUNT(folders); i++)
		if (text_equal(folder, folders[i]))
			return true;
	return false;
}

static bool is_loaded_at_start(const struct program *program, const struct source_path *place)
{
	const struct object *object = process_find_file(program->process, source_real(place));
	return object && object->at_start;
}

/* Whether a file that the loader does not find for the program is packed under `folder`. */
static bool has_parts_under(const struct program *program, const char *folder)
{
	const struct gathering *gathering = program->tree->gathering;
	vector_each (file, &gathering->files)
		if (S_ISREG((*file)->status.mode) &&
		    path_under(gathering_tree_path(gathering, (*file)->place), folder) &&
		    (*file)->place != program->real && !is_loaded_at_start(program, (*file)->place))
			return true;
	return false;
}

/* For a text such as "%s/../share/tool", from its first "../" on. */
static bool leads_to_parts(const struct program *program, const char *folder, const char *text,
			   size_t room)
{
	cleanup_free char *way = xstrndup(text, strnlen(text, room < 256 ? room : 256));
	way[strcspn(way, "%: ")] = '\0';
	cleanup_free char *joined = path_join(folder, way);
	cleanup_free char *path = path_normal(joined);
	/* /usr/lib holds parts of every program. */
	size_t least_depth = path_depth(folder) + is_shared_folder(folder);
	return path_depth(path) >= least_depth && !path_under(folder, path) &&
	       tree_at(program->tree, path) && has_parts_under(program, path);
}

static bool holds_way_to_parts(const struct program *program, const char *folder,
			       const struct mapping *file)
{
	const char *at = (const char *)file->data, *end = at + file->size;
	for (; (at = memmem(at, (size_t)(end - at), "../", 3));
	     at += strnlen(at, (size_t)(end - at)))
		if (leads_to_parts(program, folder, at, (size_t)(end - at)))
			return true;
	return false;
}

static bool is_known_as_relocatable(const struct program *program, const struct mapping *file)
{
	for (size_t i = 0; i < COUNT(relocatable_marks); i++)
		if (memmem(file->data, file->size, relocatable_marks[i],
			   strlen(relocatable_marks[i])))
			return true;
	vector_each (need, &program->process->program->elf->needs)
		if (text_after(need->name, "libkpathsea."))
			return true;
	return false;
}

static bool finds_parts_by_its_path(const struct program *program)
{
	cleanup(mapping_close) struct mapping file = { 0 };
	if (source_map(program->real, &file) < 0)
		return false;
	cleanup_free char *folder = path_folder(tree_of(program->tree, program->real)->path);
	if (is_known_as_relocatable(program, &file) || holds_way_to_parts(program, folder, &file))
		return true;
	if (is_shared_folder(folder) || !imports_any(program, folder_functions))
		return false;
	cleanup_free char *prefix =
		text_ends_with(folder, "bin") ? path_folder(folder) : xstrdup(folder);
	return has_parts_under(program, prefix);
}

static bool is_name_of_program(const struct program *program, const struct source_path *path)
{
	const struct source_status *own = source_status(program->real);
	const struct source_status *other = source_status(source_real(path));
	return other && other->device == own->device && other->inode == own->inode;
}

/* The links, hard ones too, in the folder where the program was named. */
static void list_other_names(const struct program *program, string_list *names)
{
	cleanup_vector source_path_list neighbours = { 0 };
	source_list(program->command->program->folder, &neighbours);
	vector_each (path, &neighbours)
		if (!text_equal((*path)->name, program->command->name) &&
		    is_name_of_program(program, *path))
			vector_push(names, (*path)->name);
}

static bool is_named_by_link(const struct program *program)
{
	return !text_equal(program->command->name, program->real->name);
}

/* A program that starts others may start itself by argv[0], as make does, and only the caller's is
 * sure to work for that. So it keeps that one where its default mode is the right one. */
static bool finds_mode_by_its_name(const struct program *program, const string_list *other_names)
{
	if (may_call_any(program, starting_functions))
		return is_named_by_link(program) && may_call_any(program, name_functions);
	return is_named_by_link(program) || other_names->count;
}

void argv0_choose(const struct tree *tree, const struct gathered_command *gathered,
		  struct command *command)
{
	enum argv0_choice choice = tree->gathering->request->argv0;
	struct program program = program_of(tree, gathered);
	bool is_script = source_real(gathered->path) != program.real;
	/* The kernel gives a script's interpreter its own path, whatever the caller chose. */
	if (choice == ARGV0_PROGRAM || is_script) {
		command->flags = COMMAND_OWN_ARGV0;
		return;
	}
	if (choice == ARGV0_CALLER)
		return;
	/* Started again through the bundle, it would get the fixed arguments twice. */
	if (has_arguments_by_rule(&program) ||
	    (command->arguments.count && may_call_any(&program, starting_functions))) {
		command->flags = COMMAND_OWN_ARGV0;
		return;
	}
	list_other_names(&program, &command->other_names);
	if (finds_parts_by_its_path(&program))
		command->flags = COMMAND_OWN_ARGV0 | COMMAND_NAMED_ARGV0;
	else if (finds_mode_by_its_name(&program, &command->other_names))
		command->flags = COMMAND_NAMED_ARGV0;
	else
		command->other_names.count = 0;
}

bool argv0_is_searched_for(const struct tree *tree, const struct gathered_command *gathered)
{
	struct program program = program_of(tree, gathered);
	return tree->gathering->request->argv0 == ARGV0_UNCHOSEN &&
	       gathered->arguments->count == 0 && imports_any(&program, starting_functions) &&
	       is_named_by_link(&program) && imports_any(&program, name_functions);
}
