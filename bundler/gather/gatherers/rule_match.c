#include "bundler/gather/gatherers/rule_match.h"

#include "common/base/text.h"
#include "common/format/template.h"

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

/* ${LIB} is the only key. */
static void fill_lib(void *context, const char *key, const char **rest, byte_buffer *out)
{
	const struct loader_facts *loader = context;
	const char *value = loader && loader->lib_token ? loader->lib_token : "lib";
	byte_buffer_append(out, value, strlen(value));
}

char *match_expand(const struct match *match, const char *word, bool is_pattern)
{
	cleanup_free char *filled = template_fill(word, fill_lib, (void *)match->process->loader);
	byte_buffer out = { 0 };
	for (const char *at = filled; *at; at++) {
		if (at[0] == '\\' && isdigit((unsigned char)at[1])) {
			regmatch_t group = match->groups[*++at - '0'];
			if (group.rm_so >= 0)
				append_literal(&out, match->path->text + group.rm_so,
					       (size_t)(group.rm_eo - group.rm_so), is_pattern);
		} else if (text_after(at, "\\f") && match->folder) {
			append_literal(&out, match->folder->text, strlen(match->folder->text),
				       is_pattern);
			at++;
		} else {
			byte_buffer_append(&out, at, 1);
		}
	}
	byte_buffer_append(&out, "", 1);
	return (char *)out.items;
}

/* A word that starts with a part of a path at hand is at hand too. */
static const struct source_path *top_for(const struct match *match, const char *word)
{
	if (word[0] == '/')
		return source_at(match->process->resolver->source, "/");
	return source_join(text_after(word, "\\f") && match->folder ? match->folder : match->path,
			   "/");
}

const struct source_path *match_path(const struct match *match, const char *word)
{
	cleanup_free char *text = match_expand(match, word, false);
	return source_join(top_for(match, word), text);
}

void match_glob(const struct match *match, const char *word, source_path_list *paths)
{
	cleanup_free char *pattern = match_expand(match, word, true);
	source_glob(top_for(match, word), pattern, paths);
}

const struct source_path *match_first(const struct match *match, const string_list *words)
{
	cleanup_vector source_path_list paths = { 0 };
	vector_each (word, words) {
		match_glob(match, *word, &paths);
		if (paths.count)
			return source_real(paths.items[0]);
	}
	return NULL;
}

static bool is_of_kind(const struct match *match)
{
	enum rule_programs programs = match->rule->programs;
	if (programs == PROGRAMS_AND_LIBRARIES)
		return true;
	bool is_dynamic = match->process->interpreter != NULL;
	return match->path == match->process->program->real &&
	       is_dynamic == (programs == PROGRAMS_DYNAMIC);
}

static bool has_content(const struct match *match, enum rule_key key, bool is_wanted)
{
	vector_each (word, &match->rule->words[key]) {
		cleanup_free char *text = match_expand(match, *word, false);
		if (source_contains(match->path, text) != is_wanted)
			return false;
	}
	return true;
}

bool match_file(struct match *match)
{
	const string_list *words = match->rule->words;
	if (!is_of_kind(match))
		return false;
	if (match->rule->has_file &&
	    regexec(&match->rule->file, match->path->text, MATCH_GROUPS, match->groups, 0) != 0)
		return false;
	if (words[RULE_EXISTS].count && !match_first(match, &words[RULE_EXISTS]))
		return false;
	match->folder = match_first(match, &words[RULE_FOLDER]);
	if (words[RULE_FOLDER].count && !match->folder)
		return false;
	return has_content(match, RULE_CONTAINS, true) && has_content(match, RULE_LACKS, false);
}
