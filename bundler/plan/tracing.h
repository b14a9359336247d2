/* pack --trace: adds what one run of the program used. */
#pragma once

#include "bundler/plan/plan.h"

/* Runs the program, says what it leaves out, and gives the paths of the rest. The libraries among
 * them become the resolver's first choice, since a wrapper may have chosen them. */
int tracing_run(struct plan *plan, string_list *parts, struct error *err);

/* Adds those that the plan lacks, and says so. */
int tracing_add(struct plan *plan, const string_list *parts, struct error *err);
