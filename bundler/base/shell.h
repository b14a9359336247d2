/* Quotes words for a POSIX shell, to show them. holdall itself never runs such a line. */
#pragma once

#include "common/base/memory.h"

NEVER_NULL const char *shell_word(struct pool *pool, const char *text);
NEVER_NULL char *shell_line(const string_list *words);
