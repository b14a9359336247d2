#include "runtime/sandbox/broker_sockets.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "runtime/sandbox/processes.h"

#include <fcntl.h>
#include <linux/net.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

/* One byte longer than any address, so that a path in it always ends with a zero. */
union address {
	struct sockaddr any;
	struct sockaddr_un local;
	char bytes[sizeof(struct sockaddr_storage) + 1];
};

/* add_socket_rules in compile/filter.c says the same for 64-bit programs. */
static enum call_class class_of_socket(int family, int type, int protocol)
{
	/* This bit is also set in SOCK_RAW, which makes a local datagram socket too. */
	if (family == AF_UNIX && (type & SOCK_DGRAM))
		return CLASS_LOCAL_DATAGRAM;
	if (family == AF_UNIX)
		return CLASS_LOCAL_STREAM;
	if (family == AF_INET || family == AF_INET6)
		return CLASS_INTERNET;
	if (family == AF_NETLINK && protocol == 0) /* NETLINK_ROUTE */
		return CLASS_INTERNET;
	return CLASS_FORBIDDEN;
}

static bool is_allowed(const struct broker_call *call, enum call_class class)
{
	return call->broker->verdicts.of[class] == SECCOMP_RET_ALLOW;
}

static int make_socket(const struct broker_call *call, int family, int type, int protocol)
{
	if (!is_allowed(call, class_of_socket(family, type, protocol)))
		return -EACCES;
	cleanup_fd int fd = socket(family, type, protocol);
	if (fd < 0)
		return -errno;
	return broker_call_give_fd(call, fd, type & SOCK_CLOEXEC);
}

static int make_socket_pair(const struct broker_call *call, int family, int type, int protocol,
			    uint64_t result_address)
{
	/* A pair of streams is connected already, and cannot be connected to anything else. */
	enum call_class class = class_of_socket(family, type, protocol);
	if (class != CLASS_LOCAL_STREAM && !is_allowed(call, class))
		return -EACCES;
	int ends[2], numbers[2];
	if (socketpair(family, type, protocol, ends) < 0)
		return -errno;
	for (size_t i = 0; i < COUNT(ends); i++) {
		numbers[i] = broker_call_give_fd(call, ends[i], type & SOCK_CLOEXEC);
		close(ends[i]);
	}
	if (numbers[0] < 0 || numbers[1] < 0)
		return -EMFILE;
	const struct iovec from = { .iov_base = numbers, .iov_len = sizeof numbers };
	const struct iovec to = { .iov_base = (void *)result_address, .iov_len = sizeof numbers };
	if (process_vm_writev(call->thread, &from, 1, &to, 1, 0) < 0)
		return -EFAULT;
	return 0;
}

/* A socket in a granted folder is not enough: it must be granted by its own name. */
static bool may_connect_to(const struct broker_target *target,
			   const struct confinement *confinement)
{
	bool may = broker_target_is_private(target, confinement);
	vector_each (entry, &confinement->view->entries)
		if (text_equal(entry->real, target->real) || text_equal(entry->path, target->real))
			may = entry->access == ACCESS_SOCKET;
	return may;
}

static int connect_to_path(const struct broker_call *call, int fd, const char *path)
{
	cleanup(broker_target_close) struct broker_target target;
	int result = broker_target_open(&target, call, AT_FDCWD, path, 0);
	if (result < 0)
		return result;
	if (!may_connect_to(&target, call->broker->confinement))
		return -EACCES;
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	snprintf(address.sun_path, sizeof address.sun_path, "%s", target.handle);
	if (connect(fd, (struct sockaddr *)&address, sizeof address) < 0)
		return -errno;
	return 0;
}

/* For the addresses that are not paths: IP, netlink and abstract names. */
static bool may_connect_in_network(const struct confinement *confinement, sa_family_t family)
{
	/* The host's network has abstract names too, which `net` does not grant. */
	if (confinement->view->policy->net)
		return family != AF_UNIX;
	/* A network namespace of its own holds nothing of the host's. */
	return confinement->has_namespaces;
}

/* Gives a copy of one of the program's descriptors. */
static int copy_programs_fd(const struct broker_call *call, int number)
{
	cleanup_fd int process = (int)syscall(SYS_pidfd_open, process_of_thread(call->thread), 0);
	int fd = (int)syscall(SYS_pidfd_getfd, process, number, 0);
	return fd < 0 ? -errno : fd;
}

static int check_and_connect(const struct broker_call *call)
{
	union address address = { .bytes = { 0 } };
	socklen_t size = (socklen_t)call->arguments[2];
	if (size >= sizeof address.bytes ||
	    read_exactly(call->memory, &address, size, call->arguments[1]) < 0)
		return -EINVAL;
	cleanup_fd int fd = copy_programs_fd(call, (int)call->arguments[0]);
	if (fd < 0)
		return fd;
	const char *path = address.bytes + offsetof(struct sockaddr_un, sun_path);
	if (address.any.sa_family == AF_UNIX && *path)
		return connect_to_path(call, fd, path);
	/* X clients try an abstract name first, and go on to the path only after this error. */
	if (!may_connect_in_network(call->broker->confinement, address.any.sa_family))
		return -ECONNREFUSED;
	if (connect(fd, &address.any, size) < 0)
		return -errno;
	return 0;
}

static _Noreturn void run_connect_helper(const struct broker_call *call)
{
	struct error err;
	if (broker_call_answer(call, check_and_connect(call), &err) == 0)
		_exit(EXIT_SUCCESS);
	/* Without an answer the caller would wait for ever. */
	error_add_context(&err, "the sandbox failed");
	error_print(&err);
	kill(call->thread, SIGKILL);
	_exit(EXIT_FAILURE);
}

static int64_t make_connection(const struct broker_call *call)
{
	/* A 32-bit program's connect comes here whatever the verdict is. */
	if (is_allowed(call, CLASS_CONNECT))
		return BROKER_CONTINUE;
	if (call->broker->verdicts.of[CLASS_CONNECT] != SECCOMP_RET_USER_NOTIF)
		return -EACCES;
	/* connect can block for minutes, and init must go on meanwhile. */
	pid_t helper = fork();
	if (helper < 0)
		return -EAGAIN;
	if (helper == 0)
		run_connect_helper(call);
	return BROKER_DEFERRED;
}

/* Turns socketcall(WHICH, ARGUMENTS) into the call that it stands for. */
static int unpack_socketcall(struct broker_call *call)
{
	size_t count = 3;
	switch (call->arguments[0]) {
	case SYS_SOCKET:
		call->operation = OPERATION_SOCKET;
		break;
	case SYS_CONNECT:
		call->operation = OPERATION_CONNECT;
		break;
	case SYS_SOCKETPAIR:
		call->operation = OPERATION_SOCKETPAIR;
		count = 4;
		break;
	default:
		return -EPERM;
	}
	uint32_t words[4];
	if (read_exactly(call->memory, words, count * sizeof *words, call->arguments[1]) < 0)
		return -EFAULT;
	for (size_t i = 0; i < count; i++)
		call->arguments[i] = words[i];
	return 0;
}

int64_t broker_perform_on_socket(struct broker_call *call)
{
	if (call->operation == OPERATION_SOCKETCALL) {
		int result = unpack_socketcall(call);
		if (result < 0)
			return result;
	}
	if (call->operation == OPERATION_CONNECT)
		return make_connection(call);
	int family = (int)call->arguments[0];
	int type = (int)call->arguments[1];
	int protocol = (int)call->arguments[2];
	if (call->operation == OPERATION_SOCKETPAIR)
		return make_socket_pair(call, family, type, protocol, call->arguments[3]);
	return make_socket(call, family, type, protocol);
}
