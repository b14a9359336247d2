/* The "#!" line of a script. The packer and the redirect library must read it alike. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { SHEBANG_SIZE = 256, SHEBANG_MAX_WORDS = 16, MAX_SCRIPT_DEPTH = 4 };

struct shebang {
	/* An absolute path, or a bare name where the line only has env look that name up. */
	const char *interpreter;
	const char *arguments[SHEBANG_MAX_WORDS];
	size_t argument_count;
	/* Where env has more to do than that, it is the interpreter and will run this; or null. */
	const char *run_by_env;
	char words[SHEBANG_SIZE];
};

/* `line` is the file's start, as a string of less than SHEBANG_SIZE bytes. It is cut into the
 * result's strings. Returns false if it is no "#!" line. */
bool shebang_parse(char *line, struct shebang *shebang);
