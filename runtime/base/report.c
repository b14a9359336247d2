#include "runtime/base/report.h"

#include "runtime/base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_INTO(buffer, format)                                   \
	do {                                                          \
		va_list arguments;                                    \
		va_start(arguments, format);                          \
		vsnprintf(buffer, sizeof(buffer), format, arguments); \
		va_end(arguments);                                    \
	} while (0)

void error_set(struct error *err, const char *format, ...)
{
	err->code = errno;
	FORMAT_INTO(err->text, format);
}

static void error_join(struct error *err, const char *first, const char *between, const char *last)
{
	cleanup_free char *whole = xformat("%s%s%s", first, between, last);
	snprintf(err->text, sizeof err->text, "%s", whole);
}

void error_add_context(struct error *err, const char *format, ...)
{
	char context[sizeof err->text];
	FORMAT_INTO(context, format);
	error_join(err, context, ": ", err->text);
}

void error_add_cure(struct error *err, const char *format, ...)
{
	char cure[sizeof err->text];
	FORMAT_INTO(cure, format);
	error_join(err, err->text, "; ", cure);
}

static void print_line(const char *text)
{
	cleanup_free char *shown = text_printable(text);
	cleanup_free char *line = xformat("holdall: %s\n", shown);
	fputs(line, stderr);
}

void report(const char *format, ...)
{
	char text[sizeof(struct error)];
	FORMAT_INTO(text, format);
	print_line(text);
}

void debug(const char *format, ...)
{
	const char *setting = getenv("HOLDALL_DEBUG");
	if (!setting || strcmp(setting, "1") != 0)
		return;
	char text[sizeof(struct error)];
	FORMAT_INTO(text, format);
	print_line(text);
}
