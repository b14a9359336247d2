/* Reads an install script, to learn which commands it might run. */
#pragma once

#include "common/base/memory.h"

/* A word whose value only a run could tell is left out. The texts belong to the pool. */
typedef void command_visitor(void *context, const string_list *words);

/* It follows assignments, `for` and the script's own functions, and takes every branch. */
void script_commands_visit(const char *script, const char *package, struct pool *pool,
			   command_visitor *visit, void *context);
