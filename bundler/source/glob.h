#pragma once

#include "bundler/source/source.h"

/* Appends the paths that match an absolute shell pattern and lead to something, in order. */
void source_glob(struct source *source, const char *pattern, string_list *paths);
