#include "bundler/plan/scripts.h"

#include "bundler/plan/additions.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

bool script_read(const struct source *source, const char *real, struct script *script)
{
	cleanup_free char *host_path = source_host_path(source, real);
	cleanup_free char *start = read_text_at(AT_FDCWD, host_path, sizeof script->line - 1);
	snprintf(script->line, sizeof script->line, "%s", start ?: "");
	return shebang_parse(script->line, &script->shebang);
}

const char *script_find_program(struct source *source, const char *script_path, const char *name,
				struct error *err)
{
	const char *path = strchr(name, '/') ? name : source_find_program(source, name);
	if (path && path[0] == '/' && source_real_path(source, path))
		return path;
	if (text_ends_with(name, "\r"))
		error_set(err, cure("convert the file with dos2unix"),
			  "%s: its #! line ends with a carriage return", script_path);
	else
		error_set(err, cure("install it, or correct the #! line"),
			  "%s: its interpreter %s is not installed", script_path, name);
	return NULL;
}

static int add_program(struct plan *plan, const char *real, const char *name, struct error *err)
{
	const char *path = script_find_program(&plan->source, real, name, err);
	const struct node *script = contents_of(&plan->contents, real);
	struct pending how = {
		path, contents_why(&plan->contents, script, "interpreter of %s", script->path),
		.reach = REACH_ALWAYS
	};
	if (!path) {
		warn_of_error("missing-interpreter", err);
		return 0;
	}
	if (additions_is_left_out(plan, &how, path))
		return 0;
	const char *place = source_real_place(&plan->source, path);
	if (string_list_add_once(&plan->program_names, place) &&
	    additions_add_path(plan, how, err) < 0)
		return -1;
	redirects_add(&plan->redirects, path, REACH_TO_RUN);
	if (strchr(name, '/'))
		return 0;
	return redirects_add_name(&plan->redirects, name, contents_of(&plan->contents, place), err);
}

int scripts_add_interpreter(struct plan *plan, const char *real, struct error *err)
{
	struct script script;
	if (!script_read(&plan->source, real, &script))
		return 0;
	const char *names[] = { script.shebang.interpreter, script.shebang.run_by_env };
	for (size_t i = 0; i < COUNT(names); i++)
		if (names[i] &&
		    add_program(plan, real, pool_copy(&plan->contents.pool, names[i]), err) < 0)
			return -1;
	return 0;
}
