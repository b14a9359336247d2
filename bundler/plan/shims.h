#pragma once

#include "bundler/plan/plan.h"

/* Gives each dynamic program a shim that knows its loader and its library path. Programs that
 * agree on both share one. */
int shims_add(struct plan *plan, struct error *err);
