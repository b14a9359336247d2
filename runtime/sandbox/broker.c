#include "runtime/sandbox/broker.h"

#include "runtime/sandbox/broker_call.h"
#include "runtime/sandbox/broker_files.h"
#include "runtime/sandbox/broker_sockets.h"
#include "runtime/sandbox/processes.h"

#include <linux/audit.h>
#include <sys/syscall.h>
#include <unistd.h>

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

/* The id is in a register, which no other thread can change, so the kernel may continue. */
static int64_t check_target_process(uint64_t argument)
{
	/* A negative id is a process group, which has the id of the process that made it. */
	int64_t id = (int32_t)argument;
	if (id < 0)
		id = -id;
	return process_is_descendant(id) ? BROKER_CONTINUE : -EPERM;
}

static int64_t perform(struct broker_call *call)
{
	if (call->operation == OPERATION_TARGET_FIRST)
		return check_target_process(call->arguments[0]);
	if (call->operation == OPERATION_TARGET_SECOND)
		return check_target_process(call->arguments[1]);
	if (broker_call_open_memory(call) < 0)
		return -EPERM;
	switch (call->operation) {
	case OPERATION_SOCKET:
	case OPERATION_SOCKETPAIR:
	case OPERATION_CONNECT:
	case OPERATION_SOCKETCALL:
		return broker_perform_on_socket(call);
	default:
		return broker_perform_on_file(call);
	}
}

static const struct brokered_call *find_call(const struct seccomp_data *data)
{
	for (const struct brokered_call *known = brokered_calls; known->architecture; known++)
		if (known->architecture == data->arch && known->number == data->nr)
			return known;
	return NULL;
}

int broker_serve(const struct broker *broker, struct error *err)
{
	struct seccomp_notif notification = { 0 };
	if (broker_control(broker, SECCOMP_IOCTL_NOTIF_RECV, &notification) < 0) {
		/* ENOENT: a signal has interrupted the call since the poll. */
		if (errno == ENOENT || errno == EINTR)
			return 0;
		return fail_errno(err, NO_CURE, "cannot receive a brokered call");
	}
	struct broker_call call = {
		.broker = broker,
		.id = notification.id,
		.thread = (pid_t)notification.pid,
		.memory = -1,
	};
	const struct brokered_call *known = find_call(&notification.data);
	if (!known)
		return broker_call_answer(&call, -EPERM, err);
	call.operation = known->operation;
	for (size_t i = 0; i < COUNT(call.arguments); i++) {
		call.arguments[i] = notification.data.args[i];
		/* The kernel ignores the upper half of a 32-bit call's registers. */
		if (notification.data.arch == AUDIT_ARCH_I386)
			call.arguments[i] &= UINT32_MAX;
	}
	int64_t result = perform(&call);
	close_indirect(&call.memory);
	if (result == BROKER_DEFERRED)
		return 0;
	return broker_call_answer(&call, result, err);
}
