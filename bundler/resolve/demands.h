#pragma once

#include "bundler/resolve/process.h"
#include "common/format/launch.h"

/* What the files that a program loads at start ask of the kernel and the processor. */
struct demands demands_of(const struct process *process);
