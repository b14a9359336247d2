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
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MS = 2000, RED_ZONE_SIZE = 128 };

struct thread {
	pid_t id;
	char *program; /* null until it is needed */
	/* The system call that is under way. */
	struct raw_call raw;
	struct file_call call;
};

struct tracing {
	const struct trace_call *call;
	pid_t first;
	bool has_started; /* it has run the program */
	bool has_unknown_abi;
	VECTOR(struct thread) threads;
	int status;
	int result;
	struct error *err;
};

static _Atomic pid_t running_program;

void tracer_kill_program(void)
{
	pid_t program = running_program;
	if (program)
		kill(program, SIGKILL);
}

static struct thread *find_thread(struct tracing *tracing, pid_t id)
{
	vector_each (thread, &tracing->threads)
		if (thread->id == id)
			return thread;
	return NULL;
}

static void forget_thread(struct tracing *tracing, pid_t id)
{
	struct thread *thread = find_thread(tracing, id);
	if (!thread)
		return;
	file_call_free(&thread->call);
	free(thread->program);
	*thread = tracing->threads.items[--tracing->threads.count];
}

/* The new paths go on the thread's stack, below all that is in use. */
static void replace_paths(struct thread *thread)
{
	uint64_t address = thread->raw.stack - RED_ZONE_SIZE;
	for (size_t i = 0; i < thread->call.path_count; i++) {
		const struct call_path *path = &thread->call.paths[i];
		if (!path->replacement)
			continue;
		size_t size = strlen(path->replacement) + 1;
		address -= size;
		if (tracee_write(thread->id, address, path->replacement, size)) {
			tracee_set_argument(&thread->raw, path->argument, address);
		} else {
			thread->call.is_answered = true;
			thread->call.answer = ENOMEM;
		}
	}
}

static void at_entry(struct tracing *tracing, struct thread *thread)
{
	struct file_call *call = &thread->call;
	file_call_free(call);
	file_call_decode(&thread->raw, call);
	if (call->path_count && tracing->call->before) {
		if (!thread->program) {
			cleanup_free char *link = xformat("/proc/%d/exe", thread->id);
			thread->program = read_link_at(AT_FDCWD, link) ?: xstrdup("");
		}
		call->program = thread->program;
		tracing->call->before(tracing->call->context, call);
		replace_paths(thread);
	}
	if (call->is_answered)
		tracee_skip_call(&thread->raw);
}

static void end_call(struct tracing *tracing, struct thread *thread, bool succeeded)
{
	if (thread->call.path_count && tracing->call->after)
		tracing->call->after(tracing->call->context, &thread->call, succeeded);
	file_call_free(&thread->call);
}

static void at_exit(struct tracing *tracing, struct thread *thread, int64_t result)
{
	const struct raw_call *raw = &thread->raw;
	const struct file_call *call = &thread->call;
	/* A program may count on its registers being as they were. */
	for (size_t i = 0; i < call->path_count; i++)
		if (call->paths[i].replacement)
			tracee_restore_argument(raw, call->paths[i].argument);
	if (call->is_answered) {
		result = -call->answer;
		tracee_set_result(raw, result);
	}
	if (call->path_count && call->paths[0].action == ACTION_LIST && result > 0 &&
	    tracing->call->lists)
		file_call_filter_listing(raw, call, (size_t)result, tracing->call->lists,
					 tracing->call->context);
	end_call(tracing, thread, result >= 0);
}

static void at_system_call(struct tracing *tracing, struct thread *thread)
{
	struct __ptrace_syscall_info info = { 0 };
	ptrace(PTRACE_GET_SYSCALL_INFO, thread->id, sizeof info, &info);
	if (info.op == PTRACE_SYSCALL_INFO_EXIT)
		at_exit(tracing, thread, info.exit.rval);
	/* The two kinds of entry have the same fields. */
	bool is_entry =
		info.op == PTRACE_SYSCALL_INFO_ENTRY || info.op == PTRACE_SYSCALL_INFO_SECCOMP;
	if (!is_entry || !tracing->has_started)
		return;
	/* Such as 32-bit Arm. Its calls would pass unseen, and the result would be wrong. */
	if (abi_of(info.arch) == ABI_UNKNOWN) {
		tracing->has_unknown_abi = true;
		kill(thread->id, SIGKILL);
		return;
	}
	thread->raw = (struct raw_call){ .thread = thread->id,
					 .abi = abi_of(info.arch),
					 .number = info.entry.nr,
					 .stack = info.stack_pointer };
	memcpy(thread->raw.arguments, info.entry.args, sizeof info.entry.args);
	at_entry(tracing, thread);
}

/* A thread that execs takes over its leader's id. What is known of both is out of date. */
static void at_exec(struct tracing *tracing, pid_t id)
{
	tracing->has_started = true;
	unsigned long former = 0;
	ptrace(PTRACE_GETEVENTMSG, id, 0, &former);
	struct thread *thread = find_thread(tracing, (pid_t)former);
	if (thread)
		end_call(tracing, thread, true);
	forget_thread(tracing, (pid_t)former);
	forget_thread(tracing, id);
	vector_push(&tracing->threads, (struct thread){ .id = id });
}

static bool has_work_at_exit(const struct file_call *call)
{
	if (call->is_answered || call->path_count == 2)
		return true;
	return call->path_count &&
	       (call->paths[0].replacement || call->paths[0].action == ACTION_LIST);
}

static void at_stop(struct tracing *tracing, pid_t id, int status)
{
	if (!find_thread(tracing, id))
		vector_push(&tracing->threads, (struct thread){ .id = id });
	int event = status >> 16;
	long signal_to_deliver = 0;
	if (WSTOPSIG(status) == (SIGTRAP | 0x80) || event == PTRACE_EVENT_SECCOMP) {
		at_system_call(tracing, find_thread(tracing, id));
	} else if (event == PTRACE_EVENT_EXEC) {
		at_exec(tracing, id);
	} else if (event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP) {
		/* Job control has stopped it, and it waits for SIGCONT. */
		ptrace(PTRACE_LISTEN, id, 0, 0);
		return;
	} else if (event == 0) {
		signal_to_deliver = WSTOPSIG(status);
	}
	bool stops_again = !tracing->call->stops_only_for_files ||
			   has_work_at_exit(&find_thread(tracing, id)->call);
	ptrace(stops_again ? PTRACE_SYSCALL : PTRACE_CONT, id, 0, signal_to_deliver);
}

static void follow(struct tracing *tracing)
{
	int64_t deadline = 0;
	while (!deadline || milliseconds_now() < deadline) {
		int status;
		pid_t id = waitpid(-1, &status, __WALL | __WNOTHREAD | (deadline ? WNOHANG : 0));
		if (id < 0 && errno != EINTR)
			break;
		if (id <= 0) {
			usleep(200);
		} else if (WIFSTOPPED(status)) {
			at_stop(tracing, id, status);
		} else {
			forget_thread(tracing, id);
			if (id != tracing->first)
				continue;
			running_program = 0;
			tracing->status =
				WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
			deadline = milliseconds_now() + GRACE_MS;
		}
	}
}

/* Waits for them too, so that none changes a file afterwards. */
static void kill_survivors(const struct tracing *tracing)
{
	vector_each (thread, &tracing->threads)
		kill(thread->id, SIGKILL);
	for (;;) {
		int status;
		pid_t id = waitpid(-1, &status, __WALL | __WNOTHREAD);
		if (id < 0 && errno != EINTR)
			return;
		if (id > 0 && WIFSTOPPED(status))
			kill(id, SIGKILL);
	}
}

/* It waits for a byte from the tracer, and tells it if the program cannot be started. */
_Noreturn static void become_program(const struct trace_call *call, int go_fd, int error_fd)
{
	static struct error err;
	if (read(go_fd, &(char){ 0 }, 1) != 1)
		_exit(EXIT_FAILURE);
	if (call->stops_only_for_files && file_calls_trap() < 0) {
		error_set_errno(&err, errno, cure("allow seccomp filters"),
				"cannot trace programs on this system");
	} else if (!call->prepare || call->prepare(call->context, &err) == 0) {
		execv(call->path, call->arguments);
		error_set_errno(&err, errno, cure("make it executable, or see 'holdall doctor'"),
				"cannot run %s", call->path);
	}
	if (write(error_fd, &err, sizeof err) < 0)
		error_print(&err);
	_exit(EXIT_FAILURE);
}

static int start_and_follow(struct tracing *tracing, struct error *err)
{
	int go[2] = { -1, -1 }, errors[2] = { -1, -1 };
	bool has_pipes = pipe2(go, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC | O_NONBLOCK) == 0;
	cleanup_fd int go_in = go[0], go_out = go[1], errors_in = errors[0], errors_out = errors[1];
	tracing->first = has_pipes ? fork() : -1;
	if (tracing->first < 0)
		return fail_errno(err, cure("raise the resource limits (ulimit)"),
				  "cannot start a process");
	if (tracing->first == 0) {
		close(go_out);
		become_program(tracing->call, go_in, errors_out);
	}

	long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
		       PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC;
	if (tracing->call->kills_survivors)
		options |= PTRACE_O_EXITKILL;
	if (tracing->call->stops_only_for_files)
		options |= PTRACE_O_TRACESECCOMP;
	if (ptrace(PTRACE_SEIZE, tracing->first, 0, options) < 0 || write(go_out, "", 1) != 1) {
		error_set_errno(err, errno, cure("allow ptrace, or use --add instead"),
				"cannot trace programs on this system");
		kill(tracing->first, SIGKILL);
		waitpid(tracing->first, NULL, 0);
		return -1;
	}
	running_program = tracing->first;
	follow(tracing);
	if (tracing->call->kills_survivors)
		kill_survivors(tracing);
	if (tracing->has_unknown_abi)
		return fail(err, cure("use a 64-bit build of it"),
			    "cannot trace %s: it runs a program that is not for x86-64, i386 or "
			    "AArch64",
			    tracing->call->path);
	return read(errors_in, err, sizeof *err) > 0 ? -1 : 0;
}

/* This runs in a thread of its own, whose end detaches whatever is still traced. */
static void *trace(void *context)
{
	struct tracing *tracing = context;
	tracing->result = start_and_follow(tracing, tracing->err);
	while (tracing->threads.count)
		forget_thread(tracing, tracing->threads.items[0].id);
	free(tracing->threads.items);
	return NULL;
}

int tracer_run(const struct trace_call *call, int *status, struct error *err)
{
	struct tracing tracing = { .call = call, .err = err };
	pthread_t thread;
	fflush(NULL);
	/* The observers run on it too, and musl's default is 128 KiB. */
	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 8 << 20);
	int failure = pthread_create(&thread, &attributes, trace, &tracing);
	pthread_attr_destroy(&attributes);
	if (failure) {
		error_set_errno(err, failure, cure("raise the resource limits (ulimit)"),
				"cannot start a thread");
		return -1;
	}
	pthread_join(thread, NULL);
	*status = tracing.status;
	return tracing.result;
}
