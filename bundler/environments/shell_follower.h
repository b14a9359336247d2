/* Follows a shell script by reading it, to learn which variables it would export. */
#pragma once

#include "bundler/environments/shell_values.h"
#include "bundler/source/source.h"

/* It knows assignments, `export`, `unset`, `if` and tests of strings and of files under `top`.
 * What a loop, a function, a here-document or an unknown condition assigns becomes unknown, and so
 * does what follows an uncertain `return`. Returns false if the script may set variables that
 * cannot even be named, as `eval` does. */
bool shell_follow(const char *text, const struct source_path *top, struct shell_values *values);
