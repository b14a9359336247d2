/* Lists of paths in what --trace says. */
#pragma once

#include "bundler/source/source.h"

/* The first few of them, with commas between, and many of one folder as "FOLDER/...". Under
 * HOLDALL_DEBUG=1 it is all of them. */
NEVER_NULL char *path_list_text(const source_path_list *paths);
