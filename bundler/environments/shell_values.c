#include "bundler/environments/shell_values.h"

#include "bundler/environments/shell_commands.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/template.h"

#include <ctype.h>
#include <string.h>

/* A script could double a value in each line. */
enum { LONGEST_VALUE = 32 << 10, LONGEST_WORD = 4 << 10 };

size_t shell_name_length(const char *text)
{
	size_t length = 0;
	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return isdigit((unsigned char)text[0]) ? 0 : length;
}

struct shell_variable *shell_variable(struct shell_values *values, const char *name)
{
	struct shell_variable *variable = table_get(&values->by_name, name);
	if (!variable) {
		variable = pool_new(values->pool, struct shell_variable);
		variable->name = pool_copy(values->pool, name);
		variable->value = pool_format(values->pool, "${%s}", name);
		table_put(&values->by_name, variable->name, variable);
	}
	return variable;
}

static void fill_with_nothing(void *context, const char *key, const char **rest, byte_buffer *out)
{
}

const char *shell_plain_text(struct shell_values *values, const char *value)
{
	return value ? pool_keep(values->pool, template_fill(value, fill_with_nothing, NULL)) :
		       NULL;
}

/* `text` is what follows "$", or what stands between "${" and "}". */
static const char *expand_parameter(struct shell_values *values, const char *text)
{
	size_t length = shell_name_length(text);
	cleanup_free char *name = xstrndup(text, length);
	const char *value = length ? shell_variable(values, name)->value : NULL;
	const char *operation = text + length;
	if (!value || !*operation)
		return value;
	if (text_equal(operation, "##*/"))
		return path_name(value);

	bool is_set = *shell_plain_text(values, value);
	operation += *operation == ':';
	if (*operation == '+')
		return is_set ? shell_expand(values, operation + 1) : "";
	if (*operation == '-')
		return is_set || !operation[1] ? value : shell_expand(values, operation + 1);
	return NULL;
}

/* Gives the value of what starts at the "$" at `*at`, and moves past it. */
static const char *expand_dollar(struct shell_values *values, const char **at)
{
	const char *start = *at + 1;
	size_t length = shell_name_length(start);
	*at = start + length;
	if (*start == '{') {
		*at = shell_skip_piece(start - 1);
		start++;
		length = *at > start ? (size_t)(*at - start) - 1 : 0;
	}
	cleanup_free char *text = xstrndup(start, length);
	return expand_parameter(values, text);
}

/* The same for any piece of a word but a double quote. */
static const char *expand_piece(struct shell_values *values, const char **at, bool in_quotes)
{
	const char *start = *at;
	if (*start == '$')
		return expand_dollar(values, at);
	if (*start == '`' || (*start == '(' && !in_quotes))
		return NULL;

	size_t length = 1;
	if (*start == '\'' && !in_quotes) {
		*at = shell_skip_piece(start);
		length = strcspn(++start, "'");
	} else {
		if (*start == '\\' && start[1] && (!in_quotes || strchr("$`\"\\", start[1])))
			start++;
		*at = start + 1;
	}
	cleanup_free char *text = xstrndup(start, length);
	return pool_keep(values->pool, template_escape(text));
}

const char *shell_expand(struct shell_values *values, const char *word)
{
	if (strlen(word) > LONGEST_WORD)
		return NULL;
	cleanup_vector byte_buffer value = { 0 };
	bool in_quotes = false;
	for (const char *at = word; *at;) {
		if (*at == '"') {
			in_quotes = !in_quotes;
			at++;
			continue;
		}
		/* The shell puts a home directory here. */
		if (*at == '~' && !in_quotes && (at == word || strchr("=:", at[-1])))
			return NULL;
		const char *piece = expand_piece(values, &at, in_quotes);
		if (!piece || value.count > LONGEST_VALUE)
			return NULL;
		byte_buffer_append(&value, piece, strlen(piece));
	}
	byte_buffer_append(&value, "", 1);
	return pool_copy(values->pool, (const char *)value.items);
}
