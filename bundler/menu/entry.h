/* Rewrites a .desktop file so that it starts a bundle; see common/format/menu_entry.h. */
#pragma once

#include "common/base/error.h"

struct menu_entry {
	const char *text; /* rewritten */
	const char *icon; /* a name or a path, as the file had it; may be empty */
	const char *icon_name; /* as `text` has it */
	string_list mime_types;
};

/* Gives the word to put after --holdall-entry for the program that an Exec line starts: "" for the
 * main program, and null if the bundle has no such program. */
typedef const char *command_finder(void *context, const char *program);

/* Fails if the text is no entry for an application, or starts another program. The result lives as
 * long as the pool, and so must `entry` itself. */
int menu_entry_rewrite(const char *text, command_finder *find, void *context, struct pool *pool,
		       struct menu_entry *entry, struct error *err);
