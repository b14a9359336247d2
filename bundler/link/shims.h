#pragma once

#include "bundler/link/library_path.h"

/* Gives each dynamic program a shim that knows its loader, its library path and what to preload.
 * Programs that agree on all three share one. `changes` gets what those paths ask of the libraries.
 */
int shims_add(struct tree *tree, const added_need_list *added_needs, struct search_changes *changes,
	      struct error *err);

/* Whether this process shares its loader, and so its libraries, with the host's drivers. */
bool process_loads_drivers(const struct gathering *gathering, const struct process *process);
