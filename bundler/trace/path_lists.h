/* Lists of paths in what --trace says. */
#pragma once

#include "bundler/source/source.h"

/* The first few of them, with commas between; under HOLDALL_DEBUG=1 all. */
NEVER_NULL char *path_list_text(const source_path_list *paths);
/* Prints "HEADING: PATHS", if there are any. */
void path_list_report(const char *heading, const source_path_list *paths);
