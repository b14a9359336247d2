/* Finds the programs that run from a tree and hold no lock on it. */
#pragma once

#include <stdbool.h>

/* Static programs take no lock, the others none between their exec and their shim, and on an
 * overlay none can keep it. */
bool some_process_runs_from(const char *root);
