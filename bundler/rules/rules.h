/* Completes a plan with what its programs and libraries are known to use at run time. */
#pragma once

#include "bundler/plan/plan.h"

struct rules;

struct rules *rules_new(struct plan *plan, struct error *err);
void rules_free(struct rules **rules);

/* Closes the set and applies the rules in turn, until neither has more to add. */
int rules_complete(struct rules *rules, struct error *err);
