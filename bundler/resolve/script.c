#include "bundler/resolve/script.h"

#include "bundler/environments/environment.h"
#include "common/base/text.h"

#include <string.h>

bool script_read(const struct source_path *path, struct script *script)
{
	cleanup_free char *start = source_read_start(path, sizeof script->line - 1);
	snprintf(script->line, sizeof script->line, "%s", start ?: "");
	return shebang_parse(script->line, &script->shebang);
}

/* A command of an environment is meant to run with that environment first on PATH. */
static const struct source_path *find_by_name(const struct source *source,
					      const struct source_path *script, const char *name)
{
	const struct source_path *top = environment_of_program(script);
	const struct source_path *own = top ? source_join(source_join(top, "bin"), name) : NULL;
	return source_is_file(own) ? own : source_find_program(source, name);
}

const struct source_path *script_find_program(const struct source *source,
					      const struct source_path *script, const char *name,
					      struct error *err)
{
	const struct source_path *path = NULL;
	if (name[0] == '/')
		path = source_at(source, name);
	else if (!strchr(name, '/'))
		path = find_by_name(source, script, name);
	if (source_real(path))
		return path;

	if (text_ends_with(name, "\r"))
		error_set(err, cure("convert the file with dos2unix"),
			  "%s: its #! line ends with a carriage return", script->text);
	else
		error_set(err, cure("install it, or correct the #! line"),
			  "%s: its interpreter %s is not installed", script->text, name);
	return NULL;
}

const struct source_path *script_final_program(const struct source *source,
					       const struct source_path *path)
{
	struct script script;
	struct error ignored;
	for (int depth = 0; depth < MAX_SCRIPT_DEPTH && path && script_read(path, &script);
	     depth++) {
		const char *name = script.shebang.run_by_env ?: script.shebang.interpreter;
		path = script_find_program(source, path, name, &ignored);
	}
	return path;
}

const struct source_path *script_environment(const struct source *source,
					     const struct source_path *path)
{
	const struct source_path *top = environment_of_program(path);
	if (top && (environment_kind(top) == ENVIRONMENT_VIRTUAL || interpreter_rank(path->name)))
		return top;
	/* pyenv's Python serves all the user's scripts, so a script gets only what it imports. */
	const struct source_path *program = script_final_program(source, path);
	top = environment_of_program(program);
	if (!top || environment_kind(top) == ENVIRONMENT_PYENV || !interpreter_rank(program->name))
		return NULL;
	return top;
}
