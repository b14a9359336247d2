/* Closes the set: gives every program its loader, and every ELF file its libraries. */
#pragma once

#include "bundler/plan/plan.h"

/* Works off the plan's pending files. Fails on the first need that cannot be met. */
int closure_complete(struct plan *plan, struct error *err);
