#include "bundler/link/variables.h"

#include "bundler/environments/environment.h"
#include "common/base/warnings.h"
#include "common/system/host_paths.h"

#include <stdlib.h>

static void add_certificate_variables(struct tree *tree, struct launch *launch)
{
	cleanup_vector string_list stores = { 0 };
	host_paths_list(HOST_CERTIFICATE_STORE, &stores);
	cleanup_free char *list = string_list_join(&stores, ":");
	vector_each (directive, &tree->gathering->facts.directives)
		if (directive->kind == DIRECTIVE_CERTIFICATES && directive->text)
			string_list_add_once(
				&launch->file_variables,
				pool_format(&tree->pool, "%s=%s", directive->text, list));
}

static bool has_python_environment(const struct gathering *gathering)
{
	vector_each (top, &gathering->facts.environments)
		if (source_is_file(source_join(*top, "bin/python")))
			return true;
	return false;
}

/* The caller's settings are meant for the caller's Python. Returns true if PYTHONPATH is dropped.
 */
static bool drop_python_variables(const struct gathering *gathering,
				  const struct gathered_command *gathered, struct command *command)
{
	const struct source_path *program = gathered->final_program;
	bool is_python = program && interpreter_is_python(program->name);
	if (!is_python && !has_python_environment(gathering))
		return false;
	vector_push(&command->dropped_variables, "PYTHONHOME");
	/* Whoever starts a bare interpreter chooses what it runs, and so where modules lie. */
	if (is_python && gathered->arguments->count == 0)
		return false;
	vector_push(&command->dropped_variables, "PYTHONPATH");
	return true;
}

void variables_add(struct tree *tree, struct launch *launch)
{
	const struct gathering *gathering = tree->gathering;
	vector_each (variable, &gathering->request->variables)
		vector_push(&launch->variables, *variable);
	add_certificate_variables(tree, launch);

	bool drops_path = false;
	for (size_t i = 0; i < launch->commands.count; i++)
		drops_path |= drop_python_variables(gathering, &gathering->facts.commands.items[i],
						    &launch->commands.items[i]);
	const char *path = getenv("PYTHONPATH");
	if (drops_path && path && *path && !request_sets_variable(gathering->request, "PYTHONPATH"))
		warn("python-path",
		     cure("if the program needs those modules, --add their directories and set "
			  "PYTHONPATH with --env"),
		     "PYTHONPATH is set here, but a packed Python application ignores the caller's "
		     "PYTHONPATH");
}
