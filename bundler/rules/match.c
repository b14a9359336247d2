#include "bundler/rules/match.h"

#include "bundler/source/glob.h"
#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

static void append_literal(byte_buffer *out, const char *text, size_t length, bool is_pattern)
{
	for (size_t i = 0; i < length; i++) {
		if (is_pattern && strchr("*?[\\", text[i]))
			byte_buffer_append(out, "\\", 1);
		byte_buffer_append(out, text + i, 1);
	}
}

const char *match_expand(const struct match *match, const char *word, bool is_pattern)
{
	const struct loader_facts *loader = match->process->loader;
	byte_buffer out = { 0 };
	while (*word) {
		const char *rest, *text = NULL;
		if (word[0] == '\\' && isdigit((unsigned char)word[1])) {
			regmatch_t group = match->groups[word[1] - '0'];
			if (group.rm_so >= 0)
				append_literal(&out, match->path + group.rm_so,
					       (size_t)(group.rm_eo - group.rm_so), is_pattern);
			rest = word + 2;
		} else if ((rest = text_after(word, "\\f"))) {
			text = match->folder;
		} else if ((rest = text_after(word, "${LIB}"))) {
			text = loader && loader->lib_token ? loader->lib_token : "lib";
		} else {
			byte_buffer_append(&out, word, 1);
			rest = word + 1;
		}
		if (text)
			append_literal(&out, text, strlen(text), is_pattern);
		word = rest;
	}
	byte_buffer_append(&out, "", 1);
	return pool_keep(&match->plan->contents.pool, out.items);
}

void match_find(const struct match *match, enum rule_key key, size_t first, string_list *paths)
{
	const string_list *words = &match->rule->words[key];
	for (size_t i = first; i < words->count && !text_equal(words->items[i], ":"); i++) {
		const char *pattern = match_expand(match, words->items[i], true);
		if (pattern[0] == '/')
			source_glob(&match->plan->source, pattern, paths);
		else
			vector_push(paths, pattern);
	}
}
