/* One search for a library, in the order of glibc's loader or of musl's. */
#pragma once

#include "bundler/resolve/process.h"

struct search {
	const struct process *process;
	const struct object *requester;
	const char *name;
	bool at_start; /* the program cannot start without it */

	/* The result. `path` is null if nothing was found; what was found may be no library. */
	const struct source_path *path;
	enum found_by found_by;
	string_list sought; /* the first places that were tried */
	bool met_other_machine;
	const char *passed_over; /* the first candidate that was skipped, and why */
	/* What was found in the host's GPU toolkit, and refused since the bundle has its own. */
	const struct source_path *in_hosts_toolkit;
};

void search_run(struct search *search);
void search_free(struct search *search);

struct search_folder {
	const struct source_path *path;
	enum found_by found_by;
};
typedef VECTOR(struct search_folder) search_folder_list;

/* Appends the folders of an object's RPATH or RUNPATH, expanded. */
void search_own_folders(const struct process *process, const struct object *object,
			search_folder_list *folders);
/* Appends the folders that the loader tries for any name: -L, LD_LIBRARY_PATH and its defaults. */
void search_common_folders(const struct process *process, search_folder_list *folders);
/* Where the source's ld.so.cache has that name for this process; null if it does not. */
const struct source_path *search_ld_cache(const struct process *process, const char *name);
