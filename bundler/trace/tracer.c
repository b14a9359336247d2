#include "bundler/trace/tracer.h"

#include "bundler/trace/system_calls.h"
#include "common/base/files.h"
#include "common/base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MS = 2000 };

struct thread {
	pid_t id;
	struct file_call call; /* the one that is under way, if its path is not null */
	char *program;
};

struct tracing {
	const struct trace_call *call;
	pid_t first;
	VECTOR(struct thread) threads;
	int status;
	int result;
	struct error *err;
};

static struct thread *find_thread(struct tracing *tracing, pid_t id)
{
	vector_each (thread, &tracing->threads)
		if (thread->id == id)
			return thread;
	return NULL;
}

static void end_call(struct tracing *tracing, struct thread *thread, bool succeeded)
{
	struct trace_event event = { thread->call.path, succeeded ? thread->call.use : USE_MISSED,
				     thread->program ?: "" };
	if (event.path && (succeeded || thread->call.use == USE_READ))
		tracing->call->observe(tracing->call->context, &event);
	free_indirect(&thread->call.path);
	free_indirect(&thread->program);
}

static void forget_thread(struct tracing *tracing, struct thread *thread)
{
	free(thread->call.path);
	free(thread->program);
	*thread = tracing->threads.items[--tracing->threads.count];
}

static void at_system_call(struct tracing *tracing, struct thread *thread)
{
	struct __ptrace_syscall_info info = { 0 };
	ptrace(PTRACE_GET_SYSCALL_INFO, thread->id, sizeof info, &info);
	if (info.op == PTRACE_SYSCALL_INFO_EXIT)
		end_call(tracing, thread, !info.exit.is_error);
	if (info.op != PTRACE_SYSCALL_INFO_ENTRY || thread->call.path ||
	    !file_call_decode(thread->id, info.arch, info.entry.nr, info.entry.args, &thread->call))
		return;
	cleanup_free char *link = xformat("/proc/%d/exe", thread->id);
	thread->program = read_link_at(AT_FDCWD, link);
}

/* A thread that execs takes over its leader's id. */
static void at_exec(struct tracing *tracing, pid_t id)
{
	unsigned long former = 0;
	ptrace(PTRACE_GETEVENTMSG, id, 0, &former);
	struct thread *thread = find_thread(tracing, (pid_t)former);
	if (!thread)
		return;
	end_call(tracing, thread, true);
	if ((pid_t)former != id)
		forget_thread(tracing, thread);
}

/* Returns the signal that the thread is to receive as it goes on. */
static int at_stop(struct tracing *tracing, pid_t id, int status)
{
	struct thread *thread = find_thread(tracing, id);
	if (!thread) {
		vector_push(&tracing->threads, (struct thread){ .id = id });
		ptrace(PTRACE_SETOPTIONS, id, 0,
		       PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
			       PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC);
		return WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status);
	}
	if (WSTOPSIG(status) == (SIGTRAP | 0x80))
		at_system_call(tracing, thread);
	else if (status >> 16 == PTRACE_EVENT_EXEC)
		at_exec(tracing, id);
	else if (status >> 16 == 0)
		return WSTOPSIG(status);
	return 0;
}

static void follow(struct tracing *tracing)
{
	int64_t deadline = 0;
	while (!deadline || milliseconds_now() < deadline) {
		int status;
		pid_t id = waitpid(-1, &status, __WALL | (deadline ? WNOHANG : 0));
		if (id < 0 && errno != EINTR)
			break;
		if (id <= 0) {
			usleep(200);
		} else if (WIFSTOPPED(status)) {
			ptrace(PTRACE_SYSCALL, id, 0, (long)at_stop(tracing, id, status));
		} else {
			struct thread *thread = find_thread(tracing, id);
			if (thread)
				forget_thread(tracing, thread);
			if (id == tracing->first) {
				tracing->status = WIFEXITED(status) ? WEXITSTATUS(status) :
								      128 + WTERMSIG(status);
				deadline = milliseconds_now() + GRACE_MS;
			}
		}
	}
	while (tracing->threads.count)
		forget_thread(tracing, tracing->threads.items);
	free(tracing->threads.items);
}

_Noreturn static void become_program(const struct trace_call *call, int complaints)
{
	static struct error err;
	if (!call->prepare || call->prepare(call->context, &err) == 0) {
		if (ptrace(PTRACE_TRACEME, 0, 0, 0) < 0 || raise(SIGSTOP) != 0)
			error_set_errno(&err, errno, cure("allow ptrace, or use --add instead"),
					"cannot trace here");
		else if (execv(call->path, call->arguments) < 0)
			error_set_errno(&err, errno,
					cure("make it executable, or see 'holdall doctor'"),
					"cannot run %s", call->path);
	}
	if (write(complaints, &err, sizeof err) < 0)
		error_print(&err);
	_exit(EXIT_FAILURE);
}

/* This runs in a thread of its own, whose end sets free whatever is still traced. */
static void *trace(void *context)
{
	struct tracing *tracing = context;
	int complaints[2];
	if (pipe2(complaints, O_CLOEXEC | O_NONBLOCK) < 0 || (tracing->first = fork()) < 0) {
		tracing->result = fail_errno(tracing->err, cure("raise the limits"),
					     "cannot start a process");
		return NULL;
	}
	if (tracing->first == 0)
		become_program(tracing->call, complaints[1]);

	sighandler_t on_interrupt = signal(SIGINT, SIG_IGN);
	follow(tracing);
	signal(SIGINT, on_interrupt);
	if (read(complaints[0], tracing->err, sizeof *tracing->err) > 0)
		tracing->result = -1;
	close(complaints[0]);
	close(complaints[1]);
	return NULL;
}

int tracer_run(const struct trace_call *call, int *status, struct error *err)
{
	struct tracing tracing = { call, .err = err };
	pthread_t thread;
	fflush(NULL);
	if ((errno = pthread_create(&thread, NULL, trace, &tracing)))
		return fail_errno(err, cure("raise the limits"), "cannot start a thread");
	pthread_join(thread, NULL);
	*status = tracing.status;
	return tracing.result;
}
