/* Leads NCCL, UCX and MPI to the host's InfiniBand libraries. Without those they use TCP and say
 * nothing, so a host that has the devices and no usable libraries gets a warning. */
#pragma once

#include "runtime/checkup/findings.h"
#include "runtime/gpu/needs.h"

bool fabric_host_has_devices(void);
/* Makes the libraries visible, and adds a warning if the host's devices stay out of reach. */
int fabric_prepare(struct driver_needs *needs, struct findings *findings, struct error *err);
/* Says what the host has. */
void fabric_examine(struct finder *finder, struct findings *findings);
