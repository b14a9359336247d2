/* Finds a bundle's menu entries, with their icons and MIME types: the entry that --desktop names,
 * or else those of the programs' own packages or folder. */
#pragma once

#include "bundler/gather/gathering.h"

struct menu_file {
	const char *path; /* as it will lie under $XDG_DATA_HOME */
	const void *data;
	size_t size;
};
typedef VECTOR(struct menu_file) menu_file_list;

/* Of two with one path, the first counts. Their contents live as long as the pool. */
int menu_list_files(const struct gathering *gathering, struct pool *pool, menu_file_list *files,
		    struct error *err);
