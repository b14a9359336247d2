/* A progress line on standard error: only on a terminal, and only once a job proves long. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
	const char *label;
	uint64_t total;
	_Atomic uint64_t done;
	_Atomic int64_t next_drawing; /* in milliseconds */
	bool enabled;
	atomic_bool drawn;
};

void progress_start(struct progress *progress, const char *label, uint64_t total_bytes);
/* Any thread may call it. */
void progress_add(struct progress *progress, uint64_t bytes);
/* Wipes the line. */
void progress_end(struct progress *progress);

/* A clock that never jumps. */
int64_t milliseconds_now(void);
