#pragma once

#include "bundler/gather/gatherer.h"

extern const struct gatherer commands_gatherer, additions_gatherer, vendor_gatherer, trace_gatherer,
	locked_gatherer, scripts_gatherer, loader_gatherer, gpu_gatherer, rules_gatherer,
	jit_gatherer, traced_files_gatherer;

/* By priority; the list ends with a null. */
extern const struct gatherer *const all_gatherers[];
