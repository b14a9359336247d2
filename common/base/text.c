#include "common/base/text.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

bool text_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

const char *text_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);
	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *text_without_bom(const char *text)
{
	return text_after(text, "\xef\xbb\xbf") ?: text;
}

bool text_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text);
	size_t suffix_length = strlen(suffix);
	return length >= suffix_length && text_equal(text + length - suffix_length, suffix);
}

char *text_cut_word(char **rest)
{
	*rest += strspn(*rest, " \t");
	char *word = *rest;
	*rest += strcspn(*rest, " \t");
	if (**rest)
		*(*rest)++ = '\0';
	return word;
}

char *text_printable(const char *text)
{
	/* Only for this call: matching and archive names must not depend on a locale. */
	static locale_t utf8;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	locale_t previous = uselocale(utf8);

	const char *end = text + strlen(text);
	char *shown = xmalloc(strlen("\\xNN") * strlen(text) + 1);
	char *out = shown;
	while (text < end) {
		wchar_t character;
		size_t left = (size_t)(end - text);
		size_t length = mbrtowc(&character, text, left, &(mbstate_t){ 0 });
		if (length <= left && iswprint((wint_t)character)) {
			out = mempcpy(out, text, length);
			text += length;
		} else {
			out += sprintf(out, "\\x%02x", (unsigned char)*text++);
		}
	}
	*out = '\0';
	uselocale(previous);
	return shown;
}

void print_line_safely(const char *format, ...)
{
	char line[16384];
	FORMAT_INTO(line, format);
	cleanup_free char *shown = text_printable(line);
	puts(shown);
}

struct short_text text_size(uint64_t bytes)
{
	static const char *const units[] = { "B", "kB", "MB", "GB", "TB" };
	double value = (double)bytes;
	size_t unit = 0;
	/* From 999.95 on, it would be rounded to "1000.0". */
	while (value >= 999.95 && unit + 1 < COUNT(units)) {
		value /= 1000;
		unit++;
	}
	int decimals = unit == 0 ? 0 : 1;
	struct short_text size;
	snprintf(size.text, sizeof size.text, "%.*f %s", decimals, value, units[unit]);
	return size;
}

struct short_text text_hex(const uint8_t *bytes, size_t count)
{
	struct short_text hex = { 0 };
	for (size_t i = 0; i < count; i++)
		snprintf(hex.text + 2 * i, 3, "%02x", bytes[i]);
	return hex;
}
