/* Keeps each compiled file newer than its source, for runtimes that compare the two times. */
#pragma once

#include "bundler/link/tree.h"

/* Gives the older file of each pair one fixed time in the past, so no real time is packed. */
void compiled_files_keep_order(struct tree *tree);
