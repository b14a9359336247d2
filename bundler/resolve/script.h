/* Scripts, and the programs that their #! lines name. */
#pragma once

#include "bundler/source/source.h"
#include "common/system/shebang.h"

struct script {
	char line[SHEBANG_SIZE];
	struct shebang shebang;
};

/* Whether the file starts with a "#!" line. */
bool script_read(const struct source_path *path, struct script *script);
/* A program that the line names; null, with an error that names the script, if there is none. */
const struct source_path *script_find_program(const struct source *source,
					      const struct source_path *script, const char *name,
					      struct error *err);
/* The program that does the work when `path` is started: itself, or its interpreter, also one that
 * `env` finds. Null if that is not installed. */
const struct source_path *script_final_program(const struct source *source,
					       const struct source_path *path);
/* The environment of which the command at `path` may load any package; null if there is none. */
const struct source_path *script_environment(const struct source *source,
					     const struct source_path *path);
