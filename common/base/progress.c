#include "common/base/progress.h"

#include "common/base/text.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 300, REDRAW_MS = 100, BAR_WIDTH = 24 };

int64_t milliseconds_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_start(struct progress *progress, const char *label, uint64_t total_bytes)
{
	*progress = (struct progress){
		.label = label,
		.total = total_bytes,
		.next_drawing = milliseconds_now() + QUIET_MS,
		/* A background job must not write over the prompt. */
		.enabled = total_bytes > 0 && tcgetpgrp(STDERR_FILENO) == getpgrp(),
	};
}

void progress_add(struct progress *progress, uint64_t bytes)
{
	if (!progress->enabled)
		return;
	uint64_t done = atomic_fetch_add(&progress->done, bytes) + bytes;
	int64_t now = milliseconds_now(), due = progress->next_drawing;
	if (now < due ||
	    !atomic_compare_exchange_strong(&progress->next_drawing, &due, now + REDRAW_MS))
		return;
	int percent = done < progress->total ? (int)(done * 100 / progress->total) : 100;
	fprintf(stderr, "\rholdall: %s [%-*.*s] %3d%% of %s", progress->label, BAR_WIDTH,
		percent * (BAR_WIDTH - 1) / 100 + 1, "########################", percent,
		text_size(progress->total).text);
	progress->drawn = true;
}

void progress_end(struct progress *progress)
{
	if (progress->drawn)
		fputs("\r\033[K", stderr);
	progress->drawn = false;
}
