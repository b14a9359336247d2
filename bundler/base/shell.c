#include "bundler/base/shell.h"

#include <ctype.h>
#include <string.h>

static bool needs_quotes(const char *word)
{
	for (const char *at = word; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("_-+=/.,:@%", *at))
			return true;
	return !*word;
}

const char *shell_word(struct pool *pool, const char *text)
{
	if (!needs_quotes(text))
		return text;
	cleanup_vector string_list parts = { 0 };
	pool_split(pool, text, "'", &parts);
	cleanup_free char *escaped = string_list_join(&parts, "'\\''");
	return pool_format(pool, "'%s'", escaped);
}

char *shell_line(const string_list *words)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list quoted = { 0 };
	vector_each (word, words)
		vector_push(&quoted, shell_word(&pool, *word));
	return string_list_join(&quoted, " ");
}
