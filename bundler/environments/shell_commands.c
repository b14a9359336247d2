#include "bundler/environments/shell_commands.h"

#include "common/base/text.h"

#include <ctype.h>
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

/* Notes each "<<" that starts a here-document. */
static const char *skip_word(const char *at, string_list *redirections)
{
	while (*at && !strchr(" \t\r\n;", *at)) {
		size_t arrows = strspn(at, "<");
		/* Before a number, it is a shift. */
		if (arrows == 2 && !isdigit((unsigned char)at[2 + strspn(at + 2, " \t")]))
			vector_push(redirections, at);
		at = arrows ? at + arrows : shell_skip_piece(at);
	}
	return at;
}

/* The word after "<<" or "<<-", without its quotes. */
static char *delimiter_of(const char *redirection)
{
	const char *at = text_after(redirection, "<<-") ?: redirection + strlen("<<");
	at += strspn(at, " \t");
	byte_buffer delimiter = { 0 };
	while (*at && !strchr(" \t\r\n;&|<>()", *at))
		for (const char *end = shell_skip_piece(at); at < end; at++)
			if (!strchr("'\"\\", *at))
				byte_buffer_append(&delimiter, at, 1);
	byte_buffer_append(&delimiter, "", 1);
	return (char *)delimiter.items;
}

/* Takes the here-document that starts at `*at`, and moves past its delimiter. */
static char *take_document(const char **at, const char *redirection)
{
	cleanup_free char *delimiter = delimiter_of(redirection);
	const char *start = *at;
	while (**at) {
		const char *line = *at, *end = strchrnul(line, '\n');
		*at = *end ? end + 1 : end;
		size_t tabs = text_after(redirection, "<<-") ? strspn(line, "\t") : 0;
		const char *rest = text_after(line + tabs, delimiter);
		if (rest && rest + strspn(rest, "\r") == end)
			return xstrndup(start, (size_t)(line - start));
	}
	return xstrdup(start);
}

void shell_split(const char *text, struct pool *pool, shell_command_list *commands,
		 string_list *documents)
{
	string_list words = { 0 };
	cleanup_vector string_list redirections = { 0 }; /* of this line */
	for (const char *at = text; *at;) {
		if (strchr(" \t\r", *at)) {
			at++;
		} else if (text_after(at, "\\\n")) {
			at += 2;
		} else if (*at == '#') {
			at += strcspn(at, "\n");
		} else if (*at == ';') {
			end_command(&words, pool, commands);
			at++;
		} else if (*at == '\n') {
			end_command(&words, pool, commands);
			at++;
			vector_each (redirection, &redirections) {
				char *document = pool_keep(pool, take_document(&at, *redirection));
				if (documents)
					vector_push(documents, document);
			}
			redirections.count = 0;
		} else {
			const char *start = at;
			at = skip_word(at, &redirections);
			vector_push(&words, pool_keep(pool, xstrndup(start, (size_t)(at - start))));
		}
	}
	end_command(&words, pool, commands);
}
