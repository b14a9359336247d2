/* The variables that a bundle sets, and those of the caller's that it drops. */
#pragma once

#include "bundler/link/tree.h"

/* The launch record must have its commands. */
void variables_add(struct tree *tree, struct launch *launch);
