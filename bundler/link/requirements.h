/* Which library each name has to lead to, for one program in the tree. */
#pragma once

#include "bundler/link/compatibility.h"

struct requirement {
	const char *name;
	const struct tree_node *file;
	const char *folder; /* the tree's folder that has the file under that name */
	/* The library whose own $ORIGIN path finds the file; null if it needs the library path. */
	const struct object *finder;
	bool at_start;
};

/* A folder of plug-ins that the source's loader would search by name. */
struct plugin_folder {
	const char *folder; /* in the tree */
	const struct object *finder; /* as above */
	const source_path_list *plugins;
};

struct requirements {
	VECTOR(struct requirement) list; /* those at start first */
	VECTOR(struct plugin_folder) plugin_folders;
	struct pool pool;
};

/* What a process loads at start. */
void requirements_of_start(const struct tree *tree, const struct process *process,
			   const added_need_list *added_needs, struct requirements *requirements);
/* What any program with the loader of `plugin_host` may load later. */
void requirements_of_plugins(const struct tree *tree, const struct process *plugin_host,
			     const added_need_list *added_needs, struct requirements *requirements);
void requirements_free(struct requirements *requirements);

/* The tree's path of a folder of the source; "" if there is no such folder. */
const char *tree_folder_of(const struct tree *tree, const struct source_path *folder);
