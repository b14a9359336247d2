/* Scripts bring their interpreter. */
#pragma once

#include "bundler/plan/plan.h"
#include "common/system/shebang.h"

struct script {
	char line[SHEBANG_SIZE];
	struct shebang shebang;
};

/* Whether the file at a real path starts with a "#!" line. */
bool script_read(const struct source *source, const char *real, struct script *script);

/* The path of a program that the line names; null, with an error that names the script, if the
 * source has none. */
const char *script_find_program(struct source *source, const char *script_path, const char *name,
				struct error *err);

/* Adds what the script at a real path needs to be started from inside the bundle. A script whose
 * interpreter is missing is left as it is, with a warning. */
int scripts_add_interpreter(struct plan *plan, const char *real, struct error *err);
