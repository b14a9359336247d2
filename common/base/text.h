/* Small text helpers. */
#pragma once

#include "common/base/memory.h"

#include <stdarg.h>
#include <stdio.h>

bool text_equal(const char *a, const char *b);
/* What follows `prefix` in `text`, or null if it does not start so. */
const char *text_after(const char *text, const char *prefix);
/* Skips a UTF-8 byte order mark, if there is one. */
const char *text_without_bom(const char *text);
bool text_ends_with(const char *text, const char *suffix);
/* Cuts the next word off a line, in place; "" at its end. */
char *text_cut_word(char **rest);

/* A copy that is safe for a terminal or JSON: bytes that are not printable UTF-8 become \xNN. */
NEVER_NULL char *text_printable(const char *text);
/* printf with the whole line made printable, and a newline after it. */
PRINTF(1) void print_line_safely(const char *format, ...);

/* A text that is returned by value, so that nobody has to free it. */
struct short_text {
	char text[80];
};
/* Such as "1.4 MB". */
struct short_text text_size(uint64_t bytes);
/* At most 32 bytes. */
struct short_text text_hex(const uint8_t *bytes, size_t count);

/* In a function like printf: formats its arguments into an array, and cuts off what is too long. */
#define FORMAT_INTO(array, format)                                  \
	do {                                                        \
		va_list arguments;                                  \
		va_start(arguments, format);                        \
		vsnprintf(array, sizeof(array), format, arguments); \
		va_end(arguments);                                  \
	} while (0)
