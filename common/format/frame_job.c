#include "common/format/frame_job.h"

#include "common/base/parallel.h"
#include "common/base/progress.h"

#include <stdlib.h>

/* Each holds one frame, both packed and unpacked. */
enum { MOST_THREADS = 16 };

struct turn {
	const struct frame *frame;
	double position; /* in the run, from 0 to 1 */
};

struct schedule {
	const struct bundle *bundle;
	const struct frame_job *job;
	VECTOR(struct turn) turns;
	struct progress progress;
};

/* A series is the slices of one file, or all frames of another kind. */
static uint64_t series_of(const struct turn *turn)
{
	const struct frame *frame = turn->frame;
	return (uint64_t)frame->kind << 32 | (frame->kind == FRAME_SLICE ? frame->entry : 0);
}

static int compare_series(const void *a, const void *b)
{
	const struct turn *first = a, *second = b;
	if (series_of(first) != series_of(second))
		return series_of(first) < series_of(second) ? -1 : 1;
	return first->frame < second->frame ? -1 : 1;
}

static int compare_positions(const void *a, const void *b)
{
	const struct turn *first = a, *second = b;
	if (first->position != second->position)
		return first->position < second->position ? -1 : 1;
	return first->frame < second->frame ? -1 : 1;
}

static void spread(struct turn *turns, size_t count)
{
	if (count == 0)
		return;
	qsort(turns, count, sizeof *turns, compare_series);
	/* Steps of the golden ratio keep the series from all starting together. */
	double phase = 0;
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && series_of(&turns[end]) == series_of(&turns[start]))
			end++;
		for (size_t i = start; i < end; i++)
			turns[i].position = ((double)(i - start) + phase) / (double)(end - start);
		phase += 0.618034;
		if (phase >= 1)
			phase -= 1;
	}
	qsort(turns, count, sizeof *turns, compare_positions);
}

static int take_turn(void *context, void *reader, size_t task, struct error *err)
{
	struct schedule *schedule = context;
	const struct frame *frame = schedule->turns.items[task].frame;
	progress_add(&schedule->progress, frame->size);
	return schedule->job->run(schedule->job->context, frame, reader, err);
}

int frame_job_run(const struct bundle *bundle, const struct frame_job *job, struct error *err)
{
	struct schedule schedule = { .bundle = bundle, .job = job };
	uint64_t total = 0;
	vector_each (frame, &bundle->manifest.frames) {
		if (job->wants && !job->wants(job->context, frame))
			continue;
		vector_push(&schedule.turns, (struct turn){ .frame = frame });
		total += frame->size;
	}
	spread(schedule.turns.items, schedule.turns.count);

	const struct parallel_job work = {
		.task_count = schedule.turns.count,
		.thread_limit = MOST_THREADS,
		.context = &schedule,
		.scratch_size = sizeof(struct frame_reader),
		.release = frame_reader_free,
		.run = take_turn,
	};
	progress_start(&schedule.progress, job->label, total);
	int result = parallel_run(&work, err);
	progress_end(&schedule.progress);
	free(schedule.turns.items);
	return result;
}
