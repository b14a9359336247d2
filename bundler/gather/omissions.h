#pragma once

#include "bundler/gather/gathering.h"

/* Warns of what the gatherers saw and left out, unless it got in after all or is excluded. */
void omissions_warn(struct gathering *gathering);
