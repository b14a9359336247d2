#include "bundler/trace/named_paths.h"

#include "common/base/text.h"

#include <ctype.h>
#include <string.h>

static void add(string_list *paths, const char *text)
{
	if (text && text[strspn(text, "/")])
		string_list_add_once(paths, text);
}

static void add_with_and_without_prefix(string_list *paths, const char *text)
{
	add(paths, text);
	add(paths, text_after(text, "@"));
	const char *end = text;
	while (isalnum((unsigned char)*end))
		end++;
	if (end > text && *end == ':' && !text_after(end, "://"))
		add(paths, end + 1);
	add(paths, text_after(text, "file://"));
}

void arguments_list_paths(const string_list *arguments, string_list *paths)
{
	vector_each (argument, arguments) {
		const char *text = *argument;
		add_with_and_without_prefix(paths, text);
		size_t key_length = strcspn(text, "= \t\n");
		if (text[key_length] == '=')
			add_with_and_without_prefix(paths, text + key_length + 1);
		if (text[0] == '-' && isalpha((unsigned char)text[1]))
			add(paths, text + 2);
	}
}
