#include "common/system/nsswitch.h"

#include <string.h>

#define BLANKS " \t\r"

static bool is_word(const char *text, size_t length, const char *word)
{
	return strlen(word) == length && strncmp(text, word, length) == 0;
}

/* Reads the rest of a line, such as "files [NOTFOUND=return] ldap # comment". */
static void read_services(const char *text, struct name_sources *sources)
{
	for (;;) {
		text += strspn(text, BLANKS);
		if (*text == '\0' || *text == '\n' || *text == '#')
			return;
		if (*text == '[') {
			text += strcspn(text, "]\n");
			text += *text == ']';
			continue;
		}
		size_t length = strcspn(text, BLANKS "#\n[");
		if (is_word(text, length, "files"))
			sources->has_files = true;
		else if (!is_word(text, length, "dns"))
			sources->has_foreign = true;
		text += length;
	}
}

struct name_sources nsswitch_find(const char *text, const char *database)
{
	struct name_sources sources = { 0 };
	for (const char *line = text; *line; line += strcspn(line, "\n")) {
		line += strspn(line, BLANKS "\n");
		size_t length = strcspn(line, ":" BLANKS "\n");
		if (is_word(line, length, database))
			read_services(line + length + strspn(line + length, ":" BLANKS), &sources);
	}
	return sources;
}
