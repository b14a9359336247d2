/* Keeps working what older toolchains and loaders let programs get away with. */
#pragma once

#include "bundler/plan/plan.h"

/* Orders underlinked libraries, grants executable stacks, and records what the main program asks
 * of its host. Call it before the library paths are made. */
int old_habits_keep(struct plan *plan, struct error *err);
