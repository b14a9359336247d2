#pragma once

#include "bundler/gather/gathering.h"

/* Warns of each library of CUDA or ROCm that the program names and the bundle lacks. Programs open
 * these at run time, and the machine that packs them often has none. */
void missing_toolkit_warn(const struct gathering *gathering);
