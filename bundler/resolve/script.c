#include "bundler/resolve/script.h"

#include "common/base/text.h"

#include <string.h>

bool script_read(const struct source_path *path, struct script *script)
{
	cleanup_free char *start = source_read_start(path, sizeof script->line - 1);
	snprintf(script->line, sizeof script->line, "%s", start ?: "");
	return shebang_parse(script->line, &script->shebang);
}

const struct source_path *script_find_program(const struct source *source,
					      const struct source_path *script, const char *name,
					      struct error *err)
{
	const struct source_path *path = NULL;
	if (name[0] == '/')
		path = source_at(source, name);
	else if (!strchr(name, '/'))
		path = source_find_program(source, name);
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
