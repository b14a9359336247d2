/* Adds files and whole folders to a plan, and queues the programs, scripts and libraries. */
#pragma once

#include "bundler/plan/plan.h"

/* `how` gives the reason and the flags for all that is queued; its name is the path to add. */
int additions_add_path(struct plan *plan, struct pending how, struct error *err);

/* Adds what --add names: a path, or else a library's soname. */
int additions_add_requested(struct plan *plan, const char *given, struct error *err);

/* Whether this path, or anything on its way, is a driver or is kept out by --exclude, --host-lib
 * or `how`. */
bool additions_is_left_out(struct plan *plan, const struct pending *how, const char *path);
