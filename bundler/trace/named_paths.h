/* Which files a command line may be naming. */
#pragma once

#include "common/base/memory.h"

/* Appends each text in the arguments that may be a path: a whole argument, and its rest after
 * "KEY=", "-X", "@", "FORMAT:" or "file://". Paths inside a script that is an argument do not
 * count, and neither does "/", which is more often a separator. The results point into the
 * arguments. */
void arguments_list_paths(const string_list *arguments, string_list *paths);
