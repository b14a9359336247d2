/* Reads the table of table.h. A bundle may have none, and then nothing is found. */
#pragma once

#include "runtime/redirect/table.h"

#include <stdbool.h>

struct table_match {
	const char *candidates; /* null if the table does not serve the path */
	unsigned flags;
	size_t length; /* of the part of the path that the entry stands for */
	bool passes_folder_above; /* whether the way has an entry with REDIRECT_ABOVE */
};

void lookup_load(const char *table_path);
/* The candidates of exactly that key, or null. */
const char *lookup_key(enum redirect_kind kind, const char *text, size_t length);
/* The entry of a normal path, or else that of the deepest folder that covers it. */
struct table_match lookup_path(enum redirect_kind kind, const char *path);
/* The string after one of an entry's; it is empty after the last candidate. */
const char *lookup_next(const char *candidate);
