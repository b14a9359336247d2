#include "runtime/sandbox/broker_sockets.h"

#include "runtime/sandbox/broker_addresses.h"

#include <linux/net.h>
#include <sys/uio.h>
#include <unistd.h>

/* add_socket_rules in compile/filter.c says the same for 64-bit programs. */
static enum call_class class_of_socket(int family, int type)
{
	/* This bit is also set in SOCK_RAW, which makes a local datagram socket too. */
	if (family == AF_UNIX && (type & SOCK_DGRAM))
		return CLASS_LOCAL_DATAGRAM;
	if (family == AF_UNIX)
		return CLASS_LOCAL_STREAM;
	if (family == AF_INET || family == AF_INET6)
		return CLASS_INTERNET;
	return CLASS_FORBIDDEN;
}

static bool is_allowed(const struct broker_call *call, enum call_class class)
{
	return call->broker->verdicts.of[class] == SECCOMP_RET_ALLOW;
}

static int make_socket(const struct broker_call *call, int family, int type, int protocol)
{
	enum call_class class = class_of_socket(family, type);
	bool lists_interfaces = family == AF_NETLINK && protocol == 0; /* NETLINK_ROUTE */
	/* A datagram can be sent to any address. NCCL wants such a socket even if it sends nothing,
	 * so the program gets one that is shut for sending, which nothing undoes. */
	bool only_receives = class == CLASS_LOCAL_DATAGRAM && !is_allowed(call, class);
	if (!lists_interfaces && !only_receives && !is_allowed(call, class)) {
		if (class == CLASS_INTERNET)
			broker_note(call->broker, NOTE_NETWORK, "the network");
		return -EACCES;
	}
	cleanup_fd int fd = socket(family, type, protocol);
	if (fd < 0 || (only_receives && shutdown(fd, SHUT_WR) < 0))
		return -errno;
	return broker_call_give_fd(call, fd, type & SOCK_CLOEXEC);
}

static int make_socket_pair(const struct broker_call *call, int family, int type, int protocol,
			    uint64_t result_address)
{
	/* A pair of streams is connected already, and cannot be connected to anything else. */
	enum call_class class = class_of_socket(family, type);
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

/* Turns socketcall(WHICH, ARGUMENTS) into the call that it stands for, and gives its operation. */
static int unpack_socketcall(struct broker_call *call)
{
	enum operation operation;
	size_t count = 3;
	switch (call->arguments[0]) {
	case SYS_SOCKET:
		operation = OPERATION_SOCKET;
		break;
	case SYS_CONNECT:
		operation = OPERATION_CONNECT;
		call->values = &call->arguments[1];
		break;
	case SYS_SOCKETPAIR:
		operation = OPERATION_SOCKETPAIR;
		count = 4;
		break;
	default:
		return -EPERM;
	}
	uint32_t words[4];
	int result = broker_call_read(call, call->arguments[1], words, count * sizeof *words);
	if (result < 0)
		return result;
	for (size_t i = 0; i < count; i++)
		call->arguments[i] = words[i];
	return (int)operation;
}

int64_t broker_perform_on_socket(struct broker_call *call)
{
	int operation = (int)call->known->operation;
	if (operation == OPERATION_SOCKETCALL)
		operation = unpack_socketcall(call);
	const uint64_t *values = call->values;
	switch (operation) {
	case OPERATION_SOCKET:
		return make_socket(call, (int)values[0], (int)values[1], (int)values[2]);
	case OPERATION_SOCKETPAIR:
		return make_socket_pair(call, (int)values[0], (int)values[1], (int)values[2],
					values[3]);
	case OPERATION_BIND:
		return broker_bind(call);
	case OPERATION_CONNECT:
		return broker_connect(call);
	case OPERATION_SENDTO:
		return broker_send(call);
	default:
		return operation;
	}
}
