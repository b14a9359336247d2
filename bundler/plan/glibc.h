#pragma once

#include "bundler/plan/plan.h"

/* Queues the parts of each process's glibc that code from elsewhere may ask for. A driver or a
 * preloaded library needs them, and the host's own would not load into this libc. */
int glibc_add_companions(struct plan *plan, struct error *err);
