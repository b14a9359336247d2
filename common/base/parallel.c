#include "common/base/parallel.h"

#include "common/base/cores.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>

struct workers {
	const struct parallel_job *job;
	atomic_size_t next_task;
	atomic_bool failed;
	struct error *first_error;
};

static void *work(void *argument)
{
	struct workers *workers = argument;
	const struct parallel_job *job = workers->job;
	cleanup_free void *scratch = xcalloc(1, job->scratch_size + 1);
	struct error err;
	for (size_t task; !workers->failed && (task = workers->next_task++) < job->task_count;)
		if (job->run(job->context, scratch, task, &err) < 0 &&
		    !atomic_exchange(&workers->failed, true))
			*workers->first_error = err;
	if (job->release)
		job->release(scratch);
	return NULL;
}

int parallel_run(const struct parallel_job *job, struct error *err)
{
	struct workers workers = { .job = job, .first_error = err };
	size_t wanted = MIN(job->task_count, job->thread_limit);
	if (wanted > 1) {
		size_t cores = usable_cores();
		wanted = MIN(wanted, cores);
	}

	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 1 << 20);
	cleanup_vector VECTOR(pthread_t) threads = { 0 };
	/* A thread that cannot be had only costs time: this one works too. */
	for (pthread_t thread; threads.count + 1 < wanted &&
			       pthread_create(&thread, &attributes, work, &workers) == 0;)
		vector_push(&threads, thread);
	pthread_attr_destroy(&attributes);

	work(&workers);
	vector_each (thread, &threads)
		pthread_join(*thread, NULL);
	return workers.failed ? -1 : 0;
}
