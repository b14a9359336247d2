/* INI files, with each line's number. A key may repeat, and a value is the user's text, semicolons
 * and all; GKeyFile has neither, and inih only where it was built for that. */
#pragma once

#include "common/base/error.h"

#include <stdio.h>

struct ini_line {
	int number;
	const char *section, *key, *value; /* valid only during the call */
};
typedef int ini_visitor(void *context, const struct ini_line *line, struct error *err);

/* With `continues`, an indented line repeats the key before it. Errors start with "NAME:LINE". */
int ini_read(FILE *file, const char *name, bool continues, ini_visitor *visit, void *context,
	     struct error *err);
