#include "runtime/sandbox/broker.h"

#include "runtime/sandbox/broker_call.h"
#include "runtime/sandbox/broker_files.h"
#include "runtime/sandbox/broker_paths.h"
#include "runtime/sandbox/broker_sockets.h"
#include "runtime/sandbox/processes.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* SECCOMP_IOCTL_NOTIF_SET_FLAGS and its flag, of Linux 6.6. */
#define LISTENER_SET_FLAGS _IOW(SECCOMP_IOC_MAGIC, 4, uint64_t)
enum { LISTENER_WAKES_ON_SAME_PROCESSOR = 1 };

enum broker_support broker_support(void)
{
	uint32_t action = SECCOMP_RET_USER_NOTIF;
	if (syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) < 0)
		return BROKER_NONE;
	/* EBADF shows that the call exists, and that no container's filter forbids it. */
	if (syscall(SYS_pidfd_getfd, -1, 0, 0) < 0 && errno == EBADF)
		return BROKER_FULL;
	return BROKER_WITHOUT_CONNECT;
}

int broker_start(struct broker *broker, struct error *err)
{
	/* This only saves time, so an older kernel may refuse it. */
	syscall(SYS_ioctl, broker->listener, LISTENER_SET_FLAGS, LISTENER_WAKES_ON_SAME_PROCESSOR);
	return connections_prepare(err);
}

/* The id is in a register, which no other thread can change, so the kernel may continue. */
static int64_t check_target_process(uint64_t argument)
{
	/* A negative id is a process group, which has the id of the process that made it. */
	pid_t id = (pid_t)argument;
	if (process_is_descendant(id < 0 ? -(int64_t)id : id))
		return BROKER_CONTINUE;
	if (kill(id, 0) < 0 && errno == ESRCH)
		return -ESRCH;
	return -EPERM;
}

static int64_t perform(struct broker_call *call)
{
	enum operation operation = call->known->operation;
	if (operation == OPERATION_PTRACE)
		return tracer_make_way(call);
	if (call->broker->verdicts.of[CLASS_TRACE] == SECCOMP_RET_USER_NOTIF)
		tracer_attach(call->thread);
	if (tracer_has_rewritten(call))
		return BROKER_CONTINUE;
	switch (operation) {
	case OPERATION_CHECK_TARGET:
		return check_target_process(call->values[0]);
	case OPERATION_LOOK ... OPERATION_LINK:
		return broker_follow_paths(call);
	case OPERATION_CHMOD ... OPERATION_WATCH:
		return broker_perform_on_file(call);
	case OPERATION_SHMGET:
		return segments_get(call);
	case OPERATION_CHECK_SEGMENT:
		return segments_check(call);
	default:
		return broker_perform_on_socket(call);
	}
}

int broker_serve(struct broker *broker, struct error *err)
{
	struct seccomp_notif notification = { 0 };
	if (broker_control(broker, SECCOMP_IOCTL_NOTIF_RECV, &notification) < 0) {
		/* ENOENT: a signal has interrupted the call since the poll. */
		if (errno == ENOENT || errno == EINTR)
			return 0;
		return fail_errno(err, NO_CURE, "cannot receive a brokered call");
	}
	cleanup(broker_call_close) struct broker_call call;
	int64_t result = -EPERM;
	if (broker_call_open(&call, broker, &notification))
		result = perform(&call);
	if (result == BROKER_DEFERRED)
		return 0;
	return broker_answer(broker, call.id, result, err);
}

void broker_finish(struct broker *broker)
{
	segments_remove(&broker->segments);
}
