/* The tree that this library lies in, and the bundle's settings. */
#pragma once

#include "common/system/machines.h"
#include "runtime/redirect/buffer.h"

struct tree_place {
	const char *root;
	size_t root_length;
	/* Where the user's copies of --writable paths lie, laid out as the tree is; null if the
	 * bundle or the user has none. */
	const char *copies;
	size_t copies_length;
};

/* Any function may call this first: it also loads the table. */
const struct tree_place *tree_get(void);
/* An extracted tree belongs to its user, and may be written to. */
bool tree_is_extracted(void);

/* What follows the tree's root in a normal path. Null outside the tree, which is also where the
 * link to the hosts' folder leads. */
const char *tree_relative(const char *path);
/* Whether the user has a copy of this path in the tree. */
bool tree_has_copy(const char *relative);

/* A setting's candidates, or null if the bundle lacks it. */
const char *tree_setting(const char *name);
/* Adds the path in the tree that a setting gives; false if there is none. */
bool tree_add_setting_path(const char *name, struct buffer *buffer);

/* getenv, without the function of that name that a program such as bash may have. */
char *environment_value(const char *name);
