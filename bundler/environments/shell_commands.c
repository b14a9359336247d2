#include "bundler/environments/shell_commands.h"

#include "common/base/text.h"

#include <string.h>

enum { DEEPEST_NESTING = 32 };

static const char *skip_piece(const char *at, bool in_quotes, int depth);

static const char *skip_past(const char *at, char end, int depth)
{
	while (*at && *at != end)
		at = skip_piece(at, end == '"', depth + 1);
	return *at ? at + 1 : at;
}

static const char *skip_piece(const char *at, bool in_quotes, int depth)
{
	if (depth > DEEPEST_NESTING)
		return at + strlen(at);
	if (at[0] == '\\' && at[1])
		return at + 2;
	if (at[0] == '`' || (at[0] == '\'' && !in_quotes)) {
		const char *end = strchrnul(at + 1, at[0]);
		return *end ? end + 1 : end;
	}
	if (at[0] == '"')
		return skip_past(at + 1, '"', depth);
	if (text_after(at, "${"))
		return skip_past(at + 2, '}', depth);
	if (text_after(at, "$(") || text_after(at, "=("))
		return skip_past(at + 2, ')', depth);
	return at + 1;
}

const char *shell_skip_piece(const char *at)
{
	return skip_piece(at, false, 0);
}

static void end_command(string_list *words, struct pool *pool, shell_command_list *commands)
{
	if (words->count) {
		pool_keep(pool, (void *)words->items);
		vector_push(commands, *words);
	}
	*words = (string_list){ 0 };
}

void shell_split(const char *text, struct pool *pool, shell_command_list *commands)
{
	string_list words = { 0 };
	for (const char *at = text; *at;) {
		if (strchr(" \t\r", *at)) {
			at++;
		} else if (text_after(at, "\\\n")) {
			at += 2;
		} else if (*at == '#') {
			at += strcspn(at, "\n");
		} else if (*at == '\n' || *at == ';') {
			end_command(&words, pool, commands);
			at++;
		} else {
			const char *start = at;
			while (*at && !strchr(" \t\r\n;", *at))
				at = shell_skip_piece(at);
			vector_push(&words, pool_keep(pool, xstrndup(start, (size_t)(at - start))));
		}
	}
	end_command(&words, pool, commands);
}
