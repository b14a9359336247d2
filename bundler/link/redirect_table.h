/* Which absolute paths reach the bundle's copy: the table of runtime/redirect/table.h. */
#pragma once

#include "bundler/link/tree.h"

/* Adds the table to the tree, if the bundle needs one, with the library that reads it and the links
 * by which the bundle's programs can start each other by name. For --paths mount it also fills
 * `mounts`. */
int redirect_table_add(struct tree *tree, mount_list *mounts, struct error *err);
