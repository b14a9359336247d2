/* Runs a program with all its threads and children, and reports the files that they use. */
#pragma once

#include "common/base/error.h"

enum use {
	USE_MISSED, /* it tried to open it, and failed */
	USE_LOOKED, /* stat, access or readlink */
	USE_READ,
	USE_RUN,
	USE_WROTE,
	USE_LOADED, /* mapped as code; the path is the real one, not the one that was opened */
};

struct trace_event {
	const char *path; /* absolute, as the process would say it */
	enum use use;
	const char *program; /* what the process was running; valid during the call, like `path` */
};

struct trace_call {
	const char *path;
	char *const *arguments;
	/* Runs in the child before its exec, if not null. */
	int (*prepare)(void *context, struct error *err);
	void (*observe)(void *context, const struct trace_event *event);
	void *context;
};

/* Gives the program's status as a shell would. Ctrl-C goes to the program alone. Children that
 * outlive it are followed for a moment, and then left running. */
int tracer_run(const struct trace_call *call, int *status, struct error *err);
