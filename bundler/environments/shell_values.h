/* The variables of a script that is read and not run. A value is a template, in which ${NAME}
 * stands for the variable of whoever starts the bundle; or null, if only a run could tell. */
#pragma once

#include "bundler/base/table.h"
#include "common/base/memory.h"

struct shell_variable {
	const char *name;
	const char *value;
	bool is_exported;
};

struct shell_values {
	struct table by_name;
	struct pool *pool;
};

/* One that the script has not set has the caller's value. */
NEVER_NULL struct shell_variable *shell_variable(struct shell_values *values, const char *name);
/* The value of a word; null if it runs a command, or uses an unknown value or "~". */
const char *shell_expand(struct shell_values *values, const char *word);
/* The text of a value for a caller who has no variables; null for null. */
const char *shell_plain_text(struct shell_values *values, const char *value);
/* How much of the text's start is a variable's name. */
size_t shell_name_length(const char *text);
