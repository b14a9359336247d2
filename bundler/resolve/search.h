/* One search for a library, in the order of glibc's loader or of musl's. */
#pragma once

#include "bundler/resolve/process.h"

struct search {
	const struct process *process;
	const struct object *requester;
	const char *name;

	/* The result. `path` is null if nothing was found, and `elf` if what was found is no
	 * library. */
	const char *path;
	const char *real;
	const struct elf_facts *elf;
	enum found_by found_by;
	string_list sought; /* each place that was tried; the caller frees the vector */
	bool met_other_machine;
	const char *passed_over; /* the first candidate that was skipped, and why */
};

void search_run(struct search *search);

/* The folders of an object's RPATH or RUNPATH, expanded. */
void search_own_folders(const struct process *process, const struct object *object,
			string_list *folders);
/* The folders that the loader tries for any name: -L, LD_LIBRARY_PATH and its defaults. */
void search_common_folders(const struct process *process, string_list *folders);
