/* Chooses what each command's program gets as argv[0]. The caller's is the default, since it is
 * what usage messages show. The choice goes by what the program holds and imports, and by what lies
 * around it: see docs/running.md. */
#pragma once

#include "bundler/link/tree.h"

/* Sets the command's flags and other names. Its arguments must be set. */
void argv0_choose(const struct tree *tree, const struct gathered_command *gathered,
		  struct command *command);
/* Whether the program may get its bare name, and then start itself by that. */
bool argv0_is_searched_for(const struct tree *tree, const struct gathered_command *gathered);
