/* The library path under which a program finds in the tree what it found in the source. */
#pragma once

#include "bundler/link/requirements.h"

struct library_link {
	const char *name;
	const struct tree_node *file;
};

struct library_path {
	string_list folders;
	VECTOR(struct library_link) links; /* for a folder that goes before the others */
};

/* The files whose own search path has to change sides, as sets of paths in the tree. glibc searches
 * an RPATH before the library path, and a RUNPATH after it. */
struct search_changes {
	struct table to_rpath, to_runpath;
};

struct library_path_call {
	const struct tree *tree;
	const struct process *process;
	const struct requirements *start, *plugins;
	size_t room; /* how many bytes the joined folders may take */
};

int library_path_make(const struct library_path_call *call, struct library_path *path,
		      struct search_changes *changes, struct error *err);
void library_path_free(struct library_path *path);
void search_changes_free(struct search_changes *changes);
