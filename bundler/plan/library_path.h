/* The library path under which a program finds in the tree what it found in the source.
 *
 * It lists the tree's own folders, so that $ORIGIN and dladdr give each library its original
 * neighbours. Only a name that no such list can serve gets a link, in a folder that goes first. */
#pragma once

#include "bundler/plan/plan.h"

struct library_link {
	const char *name;
	const struct node *file;
};

struct library_path {
	string_list folders;
	VECTOR(struct library_link) links;
};

/* `room` is how many bytes the joined folders may take. Also marks the files whose own search
 * path has to change sides with the result. */
int library_path_make(struct plan *plan, const struct process *process, size_t room,
		      struct library_path *path, struct error *err);
void library_path_free(struct library_path *path);
