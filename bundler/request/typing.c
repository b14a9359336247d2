#include "bundler/request/typing.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

/* The first pattern that matches decides. A value's part after "=" counts as a start too. */
static const struct {
	enum typing_mistake mistake;
	const char *patterns[12];
	const char *cause, *cure;
} mistakes[] = {
	{
		.mistake = TYPING_NO_BREAK_SPACE,
		/* Also the narrow one, the one of zero width, and a byte order mark; and in
		   Latin-1. */
		.patterns = { "*\u00a0*", "*\u202f*", "*\u200b*", "*\ufeff*", "\xa0*" },
		.cause = "it contains a no-break space, as text from a web page often does",
		.cure = "type the line again",
	},
	{
		.mistake = TYPING_COMMENT,
		.patterns = { "*[ \t][#;]*", "*[ \t]//*" },
		.cause = "the comment after it is part of the value",
		.cure = "put the comment on a line of its own",
	},
	{
		.mistake = TYPING_QUOTES,
		.patterns = { "[\"'`]*", "*[\"'`]", "*=[\"'`]*", "*[\"']]", "*\u201c*", "*\u201d*",
			      "\u2018*" },
		.cause = "its quotes are part of the value",
		.cure = "remove the quotes",
	},
	{
		.mistake = TYPING_TILDE,
		.patterns = { "~*", "*=~*" },
		.cause = "a recipe does not expand ~",
		.cure = "write the path in full; in 'allow', ${HOME} is the caller's home",
	},
	{
		.mistake = TYPING_BRACES,
		.patterns = { "{*,*}*", "*[!$]{*,*}*" },
		.cause = "a recipe does not expand a list in braces",
		.cure = "repeat the key for each value",
	},
	{
		.mistake = TYPING_LIST,
		.patterns = { "*[" TYPING_LIST_SEPARATORS "]*", "\\[*[*.]*]" },
		.cause = "a line holds one value, not a list",
		.cure = "repeat the key for each value",
	},
};

enum typing_mistake typing_mistake_in(const char *typed)
{
	for (size_t i = 0; i < COUNT(mistakes); i++)
		if (path_matches_any(typed, mistakes[i].patterns))
			return mistakes[i].mistake;
	return TYPING_FINE;
}

void typing_explain(enum typing_mistake mistake, struct error *err)
{
	for (size_t i = 0; i < COUNT(mistakes); i++) {
		if (mistakes[i].mistake != mistake)
			continue;
		struct error plain = *err;
		error_set(err, cure("%s", mistakes[i].cure), "%s (%s)", plain.message,
			  mistakes[i].cause);
		if (*plain.cure.text)
			error_add_cure(err, "otherwise %s", plain.cure.text);
		err->kind = plain.kind;
		err->errnum = plain.errnum;
	}
}
