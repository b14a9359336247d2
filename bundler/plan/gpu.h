/* Which of the host's drivers a bundle may load, and what its GPU code asks of them. */
#pragma once

#include "bundler/plan/plan.h"

/* A bundle has drivers for one kind of machine: the first that asks. */
void gpu_want_drivers(struct plan *plan, const struct process *process, uint32_t kinds);
/* Call it once for each program and library. */
void gpu_note_object(struct plan *plan, const struct process *process, const struct object *object);
/* Takes in --require-gpu, and the drivers that were named, met or linked. */
int gpu_note_needs(struct plan *plan, struct error *err);
/* Adds the probe, which starts through `shim`. */
int gpu_add_probe(struct plan *plan, const struct node *shim, struct error *err);
