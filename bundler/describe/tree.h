#pragma once

#include "common/format/manifest.h"

/* Prints each file under the one that brought it, with a bar for its size. */
void dependency_tree_print(const struct manifest *manifest);
