/* Gives each library in the caller's LD_PRELOAD what it needs from the host, as a driver gets it.
 *
 * Each has a set of its own (runtime/gpu/overrides.h), which the shim finds by the library's text
 * in the variable. So only a process that preloads the library can see what it needs. */
#pragma once

#include "common/format/launch.h"

/* A failure is only a warning, since the loader may manage without. */
void preloads_prepare(const struct launch *launch, const char *root);
