#include "common/system/shebang.h"

#include <string.h>

#define BLANKS " \t"

/* Cuts the next word off `*text`; it is empty at the end. */
static char *take_word(char **text)
{
	char *word = *text + strspn(*text, BLANKS), *end = word + strcspn(word, BLANKS);
	*text = *end ? end + 1 : end;
	*end = '\0';
	return word;
}

static void see_through_env(struct shebang *shebang)
{
	const char *argument = shebang->arguments[0];
	char *rest = memcpy(shebang->words, argument, strlen(argument) + 1);
	if (strncmp(rest, "-S", 2) == 0)
		rest += 2;
	bool is_plain = !strpbrk(rest, "\"'\\$#");
	const char *program = take_word(&rest);
	for (; program[0] == '-' || strchr(program, '='); program = take_word(&rest))
		is_plain = false;
	if (!*program)
		return;

	const char *words[SHEBANG_MAX_WORDS];
	size_t count = 0;
	while (count < SHEBANG_MAX_WORDS && *(words[count] = take_word(&rest)))
		count++;
	if (!is_plain || count == SHEBANG_MAX_WORDS) {
		shebang->run_by_env = program;
		return;
	}
	shebang->interpreter = program;
	shebang->argument_count = count;
	for (size_t i = 0; i < count; i++)
		shebang->arguments[i] = words[i];
}

bool shebang_parse(char *line, struct shebang *shebang)
{
	if (line[0] != '#' || line[1] != '!')
		return false;
	char *rest = line + 2, *end = rest + strcspn(rest, "\n");
	while (end > rest && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';

	shebang->interpreter = take_word(&rest);
	shebang->run_by_env = NULL;
	/* The kernel passes all that follows as one argument. */
	shebang->arguments[0] = rest + strspn(rest, BLANKS);
	shebang->argument_count = shebang->arguments[0][0] != '\0';
	const char *name = strrchr(shebang->interpreter, '/');
	if (name && strcmp(name, "/env") == 0)
		see_through_env(shebang);
	return name != NULL;
}
