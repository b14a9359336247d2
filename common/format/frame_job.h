/* Works through a bundle's frames on all cores.
 *
 * Threads that write one file, or hash one, must take turns. So the frames are not taken in the
 * payload's order: each large file's are spread over the whole run, and so are the groups. The
 * slices of one file still start in their own order. */
#pragma once

#include "common/format/payload.h"

struct frame_job {
	const char *label; /* of the progress bar */
	void *context;
	/* Null for all frames. It is asked before the first one runs. */
	bool (*wants)(void *context, const struct frame *frame);
	int (*run)(void *context, const struct frame *frame, struct frame_reader *reader,
		   struct error *err);
};

/* The manifest must be loaded. It stops at the first failure. */
int frame_job_run(const struct bundle *bundle, const struct frame_job *job, struct error *err);
