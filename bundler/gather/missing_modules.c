#include "bundler/gather/missing_modules.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

/* These may be part of the interpreter, and so have no file. */
static const char *const built_in[] = {
	/* Python's */
	"_*", "array", "atexit", "audioop", "binascii", "builtins", "cmath", "errno",
	"faulthandler", "fcntl", "gc", "grp", "itertools", "marshal", "math", "mmap", "posix",
	"pwd", "pyexpat", "readline", "resource", "select", "spwd", "sys", "syslog", "termios",
	"time", "unicodedata", "zlib",
	/* Ruby's */
	"complex", "enumerator", "fiber", "rational", "set", "thread", NULL
};

/* A script can change its own search path, so a file or folder of that name counts anywhere. */
static bool may_be_packed(const struct gathering *gathering, const char *module)
{
	if (path_matches_any(module, built_in))
		return true;
	cleanup_free char *part = xformat("/%s", module);
	vector_each (file, &gathering->files) {
		const char *path = (*file)->place->text;
		for (const char *at = path; (at = strstr(at, part)); at++)
			if (strchr("./", at[strlen(part)]))
				return true;
	}
	return false;
}

static void warn_for_script(const struct gathering *gathering, const struct source_path *script)
{
	cleanup_vector string_list missing = { 0 };
	vector_each (mention, &gathering->facts.mentions)
		if (mention->kind == MENTION_MODULE && mention->form == FORM_COMMAND &&
		    mention->holder.place == script && !strchr("./", mention->text[0]) &&
		    !may_be_packed(gathering, mention->text))
			string_list_add_once(&missing, mention->text);
	if (missing.count == 0)
		return;
	cleanup_free char *names = string_list_join(&missing, ", ");
	warn("missing-module",
	     cure("install them for the script's interpreter, or add their packages with "
		  "--package"),
	     "%s imports modules that are not in the bundle: %s", script->name, names);
}

void missing_modules_warn(const struct gathering *gathering)
{
	vector_each (command, &gathering->facts.commands)
		warn_for_script(gathering, source_real(command->path));
}
