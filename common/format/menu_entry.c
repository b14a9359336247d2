#include "common/format/menu_entry.h"

#include <string.h>

/* A copy in which each of the `special` characters is `escape` and the same one of `letters`. */
static char *with_escapes(const char *text, const char *special, char escape, const char *letters)
{
	VECTOR(char) result = { 0 };
	for (; *text; text++) {
		const char *found = strchr(special, *text);
		if (found)
			vector_push(&result, escape);
		vector_push(&result, *(found ? &letters[found - special] : text));
	}
	vector_push(&result, '\0');
	return result.items;
}

char *menu_entry_escape(const char *text)
{
	return with_escapes(text, "\\\n\t\r", '\\', "\\ntr");
}

char *menu_entry_word_with_codes(const char *word)
{
	if (*word && !strpbrk(word, " \t\n\r\"'\\><~|&;$*?#()`"))
		return xstrdup(word);
	cleanup_free char *inside = with_escapes(word, "\"`$\\", '\\', "\"`$\\");
	cleanup_free char *quoted = xformat("\"%s\"", inside);
	return menu_entry_escape(quoted);
}

char *menu_entry_word(const char *word)
{
	cleanup_free char *doubled = with_escapes(word, "%", '%', "%");
	return menu_entry_word_with_codes(doubled);
}
