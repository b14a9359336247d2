/* What activating an environment would set, worked out without running anything. */
#pragma once

#include "bundler/request/request.h"
#include "bundler/source/source.h"

/* Gives the request each such variable that it does not set itself, and warns of those that are
 * left out. `in_tree` is the template for the environment's place when the bundle runs. */
void activation_add(const struct source_path *top, const char *in_tree, struct request *request);
