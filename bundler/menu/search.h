/* The search for one program's menu files. Only for this folder's files. */
#pragma once

#include "bundler/menu/entry.h"
#include "bundler/menu/menu.h"

enum { LONGEST_MENU_FILE = 4 << 20 };

struct menu_search {
	const struct gathering *gathering;
	const struct installed_package *owner; /* of the program; or null */
	source_path_list shares; /* folders that are laid out as /usr/share is */
	/* The entry is the program's whatever it starts, as that of --desktop or of an AppDir is.
	 */
	bool is_entry_certain;
	struct pool *pool;
	menu_file_list *files;
};

/* Whether the file is from the program's own source package, or like the program or a certain entry
 * from none. */
bool menu_search_owns(const struct menu_search *search, const struct source_path *path);
/* Adds the icons and MIME types of the entry that was read from `origin`. */
void menu_add_resources(const struct menu_search *search, const struct source_path *origin,
			const struct menu_entry *entry);
