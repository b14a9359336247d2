#include "runtime/tree/entry_job.h"

#include "common/base/parallel.h"

#include <sys/param.h>

/* Neighbours mostly lie in one folder, for whose lock two threads would wait. */
enum { ENTRIES_PER_TASK = 256, MOST_THREADS = 16 };

struct entry_job {
	const struct manifest *manifest;
	entry_step *step;
	void *context;
};

int entry_fail_to_write(const struct entry *entry, struct error *err)
{
	return fail_errno(err, NO_CURE, "cannot write %s", entry->path);
}

static int run_task(void *context, void *unused, size_t task, struct error *err)
{
	const struct entry_job *job = context;
	size_t end = MIN((task + 1) * ENTRIES_PER_TASK, job->manifest->entries.count);
	for (size_t i = task * ENTRIES_PER_TASK; i < end; i++) {
		const struct entry *entry = &job->manifest->entries.items[i];
		if (job->step(job->context, entry) < 0)
			return entry_fail_to_write(entry, err);
	}
	return 0;
}

int entry_job_run(const struct manifest *manifest, entry_step *step, void *context,
		  struct error *err)
{
	struct entry_job job = { .manifest = manifest, .step = step, .context = context };
	const struct parallel_job work = {
		.task_count = howmany(manifest->entries.count, ENTRIES_PER_TASK),
		.thread_limit = MOST_THREADS,
		.context = &job,
		.run = run_task,
	};
	return parallel_run(&work, err);
}
