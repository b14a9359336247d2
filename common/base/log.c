#include "common/base/log.h"

#include "common/base/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_LINE = 8400 };

static void print_line(const char *text)
{
	cleanup_free char *shown = text_printable(text);
	cleanup_free char *line = xformat("holdall: %s\n", shown);
	fputs(line, stderr);
}

void report(const char *format, ...)
{
	char text[LONGEST_LINE];
	FORMAT_INTO(text, format);
	print_line(text);
}

bool debug_is_on(void)
{
	const char *setting = getenv("HOLDALL_DEBUG");
	return setting && text_equal(setting, "1");
}

void debug(const char *format, ...)
{
	if (!debug_is_on())
		return;
	char text[LONGEST_LINE];
	FORMAT_INTO(text, format);
	print_line(text);
}
