#pragma once

#include "bundler/link/tree.h"

/* Python ignores a bytecode cache unless its source has the time that the cache records. This
 * gives installed modules that time. It is read from the cache, so the bundle does not depend
 * on the files' own times. */
void bytecode_keep_valid(struct tree *tree);
/* Gives a cache its source's path in the tree, in place of the one that it was compiled at. */
void bytecode_relocate(struct tree *tree, struct tree_node *cache);
