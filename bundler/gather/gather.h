/* The third stage of packing: decides which of the source's files belong to the program. */
#pragma once

#include "bundler/gather/gatherer.h"

struct gather_call {
	const struct request *request;
	const struct source *source;
	const struct gatherer *const *gatherers; /* by priority; the list ends with a null */
	const struct table *locked_paths; /* see struct gathering */
	/* What earlier runs of this pack wrote, which a folder that holds them must not bring
	 * along. Zeros where there is none. */
	struct stat earlier_output, earlier_lock;
};

/* Free the gathering even after a failure. */
int gather(const struct gather_call *call, struct gathering *gathering, struct error *err);
