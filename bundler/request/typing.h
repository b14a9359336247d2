/* A recipe's values are literal, but people type them as they would for a shell or another INI
 * reader. These find such habits, to explain a value that names nothing. */
#pragma once

#include "common/base/error.h"

enum typing_mistake {
	TYPING_FINE,
	TYPING_NO_BREAK_SPACE,
	TYPING_COMMENT,
	TYPING_QUOTES,
	TYPING_TILDE,
	TYPING_BRACES,
	TYPING_LIST,
};

#define TYPING_LIST_SEPARATORS " \t,;|"

enum typing_mistake typing_mistake_in(const char *typed);
/* Adds the cause to the error and puts its cure first. Does nothing for TYPING_FINE. */
void typing_explain(enum typing_mistake mistake, struct error *err);
