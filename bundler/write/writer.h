#pragma once

#include "bundler/plan/plan.h"
#include "bundler/write/output.h"

/* Writes the planned bundle. The caller commits the output. */
int writer_write(const struct plan *plan, struct output *output, struct error *err);
