/* Installers write an environment's path into its files. If --map or a recipe moves the
 * environment, these files get the new path, so they work there and are the same for every
 * checkout. */
#pragma once

#include "bundler/link/tree.h"

void relocate_environments(struct tree *tree);
