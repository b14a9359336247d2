/* An editable install leaves a package in its project's folder, and only points there. */
#pragma once

#include "bundler/source/source.h"

/* A path that a file in site-packages points to. */
struct editable {
	const struct source_path *pointer;
	const struct source_path *path;
};
typedef VECTOR(struct editable) editable_list;

/* Whether a file in site-packages may hold such paths. */
bool editable_is_pointer(const char *name);
/* Appends those that exist and lie outside the environment. */
void editables_list(const struct source_path *top, editable_list *editables);
