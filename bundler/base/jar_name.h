/* Which files count as Java archives. */
#pragma once

#include <stdbool.h>

/* Whether a name or a path ends in ".jar", in upper or lower case. */
bool is_jar_name(const char *name);
