/* Spreads numbered tasks over the cores that this process may use. */
#pragma once

#include "common/base/error.h"

struct parallel_job {
	size_t task_count;
	size_t thread_limit; /* bounds the memory that the scratch areas take together */
	void *context;
	/* Each thread has its own scratch area, zeroed at first and released at last. */
	size_t scratch_size;
	void (*release)(void *scratch);
	int (*run)(void *context, void *scratch, size_t task, struct error *err);
};

/* Starts the tasks in order and stops starting them once one fails, whose error it returns.
 * No thread is left when it returns. */
int parallel_run(const struct parallel_job *job, struct error *err);
