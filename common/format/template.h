/* The text of --arg and --env: ${KEY} stands for a value, and $${ for a literal "${". */
#pragma once

#include "common/base/memory.h"

/* ${ROOT} and ${BUNDLE} are the two paths; any other key is a variable, empty if it is unset. */
NEVER_NULL char *template_expand(const char *text, const char *root, const char *bundle);
