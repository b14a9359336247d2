#pragma once

#include "bundler/gather/gathering.h"

/* Warns of each module that a command's script always imports, and that no packed file can be. */
void missing_modules_warn(const struct gathering *gathering);
