#include "bundler/packages/control.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r\n"

char *control_field(const char *paragraph, const char *name)
{
	size_t length = strlen(name);
	const char *line = paragraph;
	while (strncasecmp(line, name, length) != 0 || line[length] != ':') {
		line = strchr(line, '\n');
		if (!line++)
			return xstrdup("");
	}
	const char *start = line + length + 1;
	const char *end = strchrnul(start, '\n');
	while (*end && (end[1] == ' ' || end[1] == '\t'))
		end = strchrnul(end + 1, '\n');
	while (start < end && strchr(BLANKS, *start))
		start++;
	while (end > start && strchr(BLANKS, end[-1]))
		end--;

	char *value = xstrndup(start, (size_t)(end - start));
	for (char *at = value; (at = strpbrk(at, "\t\r\n"));)
		*at = ' ';
	return value;
}

void control_list_groups(const char *field, struct pool *pool, string_list *groups)
{
	cleanup_vector string_list parts = { 0 };
	pool_split(pool, field, ",", &parts);
	vector_each (part, &parts) {
		const char *group = *part + strspn(*part, BLANKS);
		if (*group)
			vector_push(groups, group);
	}
}

void control_list_names(const char *field, struct pool *pool, string_list *names)
{
	cleanup_vector string_list parts = { 0 };
	pool_split(pool, field, ",|", &parts);
	vector_each (part, &parts) {
		const char *name = *part + strspn(*part, BLANKS);
		if (*name)
			vector_push(names,
				    pool_keep(pool, xstrndup(name, strcspn(name, BLANKS "(:"))));
	}
}

bool control_answers_to(const char *paragraph, const char *name)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	control_list_names(pool_keep(&pool, control_field(paragraph, "Package")), &pool, &names);
	control_list_names(pool_keep(&pool, control_field(paragraph, "Provides")), &pool, &names);
	return string_list_has(&names, name);
}

bool control_is_package_name(const char *text)
{
	return isalnum((unsigned char)text[0]) &&
	       !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789+-.")];
}
