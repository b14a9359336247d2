#pragma once

#include "bundler/plan/plan.h"

/* Closes the ways by which a loader would reach the host: its own defaults, and the absolute
 * paths in the files that it loads. No other file is touched. */
int repairs_add(struct plan *plan, struct error *err);
