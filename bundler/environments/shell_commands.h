/* Splits the text of a shell script into commands and words. It expands nothing. */
#pragma once

#include "common/base/memory.h"

/* Each command is a list of words, with their quotes. "&&" and "||" are words too. */
typedef VECTOR(string_list) shell_command_list;

/* The lists of words belong to the pool. The texts of here-documents go to `documents`, unless that
 * is null. */
void shell_split(const char *text, struct pool *pool, shell_command_list *commands,
		 string_list *documents);
/* The end of the piece of a word that starts at `at`: a quoted text, an expansion in brackets, an
 * escaped character or a plain one. */
const char *shell_skip_piece(const char *at);
