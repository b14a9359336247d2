/* Runs a program with all its threads and children under ptrace. An observer sees each system call
 * that names a file, and may change its paths or answer it. */
#pragma once

#include "bundler/trace/file_call.h"
#include "common/base/error.h"

/* The functions are called one at a time, and any may be null. */
struct trace_call {
	const char *path;
	char *const *arguments;
	/* Runs in the child before its exec. */
	int (*prepare)(void *context, struct error *err);
	void (*before)(void *context, struct file_call *call);
	void (*after)(void *context, const struct file_call *call, bool succeeded);
	/* Whether a name is to appear in the listing of the call's folder. */
	bool (*lists)(void *context, const struct file_call *call, const char *name);
	void *context;
	/* Children that outlive the program are followed for two seconds. Then they are left
	 * running, or with this killed. */
	bool kills_survivors;
	/* A seccomp filter lets all other calls pass without a stop, which is far faster. It needs
	 * `kills_survivors`, and misses calls that the program's own filter hands to a supervisor.
	 * `after` is then called only for a call with two paths. */
	bool stops_only_for_files;
};

/* Gives the program's status as a shell would. */
int tracer_run(const struct trace_call *call, int *status, struct error *err);
/* Kills the program of the run that is under way, if any. Safe in a signal handler. */
void tracer_kill_program(void);
