#include "runtime/sandbox/tracer.h"

#include "common/base/files.h"
#include "runtime/sandbox/broker_paths.h"
#include "runtime/sandbox/processes.h"
#include "runtime/sandbox/registers.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	STOP_AT_CALL = SIGTRAP | 0x80,
	EVENT_STOP = 128, /* PTRACE_EVENT_STOP */
	/* Code may keep data this far below the stack pointer. */
	RED_ZONE = 128,
};

static long request(int what, pid_t thread, long data)
{
	return syscall(SYS_ptrace, what, thread, 0, data);
}

void rewrite_add_value(struct rewrite *rewrite, int argument, uint64_t value)
{
	rewrite->changes[rewrite->count].argument = argument;
	rewrite->changes[rewrite->count++].value = value;
}

void rewrite_add_data(struct rewrite *rewrite, int argument, const void *data, size_t size)
{
	rewrite->changes[rewrite->count].is_pointer = true;
	rewrite_add_value(rewrite, argument, rewrite->data.count);
	byte_buffer_append(&rewrite->data, data, size);
}

void rewrite_free(struct rewrite *rewrite)
{
	free(rewrite->data.items);
}

static struct rewrite *find_rewrite(const struct broker *broker, pid_t thread)
{
	vector_each (rewrite, &broker->rewrites)
		if (rewrite->thread == thread)
			return rewrite;
	return NULL;
}

static void forget_rewrite(struct broker *broker, pid_t thread)
{
	struct rewrite *rewrite = find_rewrite(broker, thread);
	if (!rewrite)
		return;
	rewrite_free(rewrite);
	*rewrite = broker->rewrites.items[--broker->rewrites.count];
}

void tracer_attach(pid_t thread)
{
	/* It fails if the thread has a tracer already, which is mostly this one. */
	request(PTRACE_SEIZE, thread, PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC);
}

/* Has the thread stop as soon as it leaves the kernel. False unless init traces it. */
static bool ask_to_stop(struct broker *broker, const struct rewrite *purpose)
{
	if (request(PTRACE_INTERRUPT, purpose->thread, 0) < 0)
		return false;
	forget_rewrite(broker, purpose->thread);
	vector_push(&broker->rewrites, *purpose);
	return true;
}

int64_t tracer_continue_with(const struct broker_call *call, struct rewrite *rewrite)
{
	if (rewrite->count == 0)
		return BROKER_CONTINUE;
	rewrite->stage = REWRITE_ASKED;
	rewrite->thread = call->thread;
	rewrite->number = call->known->number;
	rewrite->is_32_bit = broker_call_is_32_bit(call);
	memcpy(rewrite->arguments, call->arguments, sizeof rewrite->arguments);
	if (!ask_to_stop(call->broker, rewrite))
		return BROKER_CONTINUE;
	*rewrite = (struct rewrite){ 0 };
	return -RESTART_ALWAYS;
}

bool tracer_has_rewritten(const struct broker_call *call)
{
	const struct rewrite *rewrite = find_rewrite(call->broker, call->thread);
	enum operation operation = call->known->operation;
	/* Whatever the list says, the kernel must continue only calls that Landlock checks. */
	bool is_checked = (operation >= OPERATION_LOOK && operation <= OPERATION_LINK) ||
			  operation == OPERATION_BIND ||
			  (operation == OPERATION_CONNECT &&
			   call->broker->confinement->landlock_abi >= LANDLOCK_WITH_SOCKETS);
	return rewrite && rewrite->stage == REWRITE_IN_CALL && is_checked;
}

int64_t tracer_make_way(const struct broker_call *call)
{
	pid_t wanted = call->values[0] == PTRACE_TRACEME ? call->thread : (pid_t)call->values[1];
	const struct rewrite release = { .stage = REWRITE_RELEASE, .thread = wanted };
	if (!ask_to_stop(call->broker, &release))
		return BROKER_CONTINUE;
	/* The caller asks again until the thread is free. Only a stop makes it restart the call. */
	tracer_attach(call->thread);
	if (request(PTRACE_INTERRUPT, call->thread, 0) < 0)
		return BROKER_CONTINUE;
	return -RESTART_ALWAYS;
}

static bool is_call_of(const struct rewrite *rewrite, const struct stopped_call *stopped)
{
	return stopped->data.nr == rewrite->number &&
	       memcmp(stopped->data.args, rewrite->arguments, sizeof rewrite->arguments) == 0;
}

/* The data goes below the thread's stack, which nothing else uses until the call returns. If it
 * cannot, the call keeps its own arguments. */
static void apply_rewrite(const struct rewrite *rewrite, uint64_t stack)
{
	uint64_t address = (stack - RED_ZONE - rewrite->data.count) & ~UINT64_C(15);
	cleanup_free char *path = xformat("/proc/%d/mem", rewrite->thread);
	cleanup_fd int memory = open(path, O_WRONLY | O_CLOEXEC);
	if (memory < 0 ||
	    write_exactly(memory, rewrite->data.items, rewrite->data.count, address) < 0)
		return;
	for (size_t i = 0; i < rewrite->count; i++) {
		uint64_t value = rewrite->changes[i].value;
		if (rewrite->changes[i].is_pointer)
			value += address;
		registers_set_argument(rewrite->thread, rewrite->is_32_bit,
				       rewrite->changes[i].argument, value);
	}
	enum { I386_IOCTL = 54 };
	if (rewrite->becomes_ioctl)
		registers_set_number(rewrite->thread, rewrite->is_32_bit ? I386_IOCTL : SYS_ioctl);
}

/* Code may rely on the kernel to leave the registers of a call's arguments as they were. */
static void undo_rewrite(const struct rewrite *rewrite)
{
	for (size_t i = 0; i < rewrite->count; i++) {
		int argument = rewrite->changes[i].argument;
		if (registers_keep_argument(argument))
			registers_set_argument(rewrite->thread, rewrite->is_32_bit, argument,
					       rewrite->arguments[argument]);
	}
	if (rewrite->becomes_ioctl)
		registers_set_result(rewrite->thread, rewrite->result);
}

/* A stop comes when the call begins, and another when it ends. */
static void handle_call_stop(struct broker *broker, pid_t thread)
{
	struct rewrite *rewrite = find_rewrite(broker, thread);
	struct stopped_call stopped;
	if (rewrite && rewrite->stage == REWRITE_ASKED && registers_read_call(thread, &stopped) &&
	    is_call_of(rewrite, &stopped)) {
		apply_rewrite(rewrite, stopped.stack);
		rewrite->stage = REWRITE_IN_CALL;
		request(PTRACE_SYSCALL, thread, 0);
		return;
	}
	if (rewrite && rewrite->stage == REWRITE_IN_CALL)
		undo_rewrite(rewrite);
	forget_rewrite(broker, thread);
	request(PTRACE_CONT, thread, 0);
}

static bool waited_only_for_broker(struct broker *broker, pid_t thread,
				   const struct stopped_call *stopped)
{
	const struct seccomp_notif notification = { .pid = (uint32_t)thread,
						    .data = stopped->data };
	cleanup(broker_call_close) struct broker_call call;
	if (!broker_call_open(&call, broker, &notification))
		return false;
	enum operation operation = call.known->operation;
	if (operation == OPERATION_CONNECT || operation == OPERATION_SENDTO ||
	    operation == OPERATION_SOCKETCALL)
		return false;
	return !broker_path_call_can_block(&call);
}

/* Takes back an interruption that the thread would not have had without the sandbox. */
static void hide_interruption(struct broker *broker, pid_t thread, int signal)
{
	struct stopped_call stopped;
	if (!registers_read_call(thread, &stopped))
		return;
	if (stopped.result == -RESTART_IF_ASKED && waited_only_for_broker(broker, thread, &stopped))
		registers_set_result(thread, -RESTART_ALWAYS);
	/* A traced thread is woken even by a signal that it ignores. */
	if (stopped.result == -EINTR && !process_catches_signal(thread, signal))
		registers_set_result(thread, -RESTART_IF_UNHANDLED);
}

static void handle_exec(struct broker *broker, pid_t thread)
{
	/* A thread that executes a program takes the id of its process. */
	unsigned long former = 0;
	request(PTRACE_GETEVENTMSG, thread, (long)&former);
	forget_rewrite(broker, (pid_t)former);
	forget_rewrite(broker, thread);
	request(PTRACE_CONT, thread, 0);
}

bool tracer_handle_status(struct broker *broker, pid_t thread, int status)
{
	if (!WIFSTOPPED(status)) {
		forget_rewrite(broker, thread);
		return false;
	}
	int signal = WSTOPSIG(status), event = status >> 16;
	/* A child that init does not trace has stopped, or a thread was killed in its stop. */
	siginfo_t unused;
	if (request(PTRACE_GETSIGINFO, thread, (long)&unused) < 0)
		return signal != SIGSTOP && signal != SIGTSTP && signal != SIGTTIN &&
		       signal != SIGTTOU;

	bool is_job_stop = event == EVENT_STOP && signal != SIGTRAP;
	const struct rewrite *rewrite = find_rewrite(broker, thread);
	if (signal == STOP_AT_CALL) {
		handle_call_stop(broker, thread);
	} else if (event == PTRACE_EVENT_EXEC) {
		handle_exec(broker, thread);
	} else if (event == EVENT_STOP && rewrite && rewrite->stage == REWRITE_RELEASE) {
		forget_rewrite(broker, thread);
		request(PTRACE_DETACH, thread, 0);
	} else if (is_job_stop) {
		forget_rewrite(broker, thread);
		request(PTRACE_LISTEN, thread, 0);
	} else if (event == EVENT_STOP) {
		request(rewrite ? PTRACE_SYSCALL : PTRACE_CONT, thread, 0);
	} else {
		/* A handler may run first. The call then comes to the broker anew. */
		forget_rewrite(broker, thread);
		hide_interruption(broker, thread, signal);
		request(PTRACE_CONT, thread, signal);
	}
	return !is_job_stop;
}
