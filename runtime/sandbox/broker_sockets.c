/* Connections, whose addresses no filter can read, and all the sockets of 32-bit programs. */
#include "runtime/sandbox/broker.h"

#include "common/base/files.h"
#include "runtime/sandbox/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/net.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

static enum call_class class_of_socket(int family, int type, int protocol)
{
	if (family == AF_UNIX)
		return (type & SOCK_DGRAM) ? CLASS_LOCAL_DATAGRAM : CLASS_LOCAL_STREAM;
	return family == AF_INET || family == AF_INET6 || (family == AF_NETLINK && protocol == 0) ?
		       CLASS_INTERNET :
		       CLASS_FORBIDDEN;
}

static int64_t make_socket(const struct brokered *call)
{
	int family = (int)call->arguments[0], type = (int)call->arguments[1],
	    protocol = (int)call->arguments[2];
	enum call_class class = class_of_socket(family, type, protocol);
	bool is_pair = call->operation == OPERATION_SOCKETPAIR;
	if (call->broker->verdicts.of[class] != SECCOMP_RET_ALLOW &&
	    !(is_pair && class == CLASS_LOCAL_STREAM))
		return -EACCES;
	int ends[2];
	if (!is_pair)
		return (ends[0] = socket(family, type, protocol)) < 0 ?
			       -errno :
			       broker_hand_over(call, ends[0], type & SOCK_CLOEXEC);
	if (socketpair(family, type, protocol, ends) < 0)
		return -errno;
	for (size_t i = 0; i < COUNT(ends); i++)
		ends[i] = broker_hand_over(call, ends[i], type & SOCK_CLOEXEC);
	if (ends[0] < 0 || ends[1] < 0)
		return -EMFILE;
	const struct iovec ours = { ends, sizeof ends },
			   theirs = { (void *)call->arguments[3], sizeof ends };
	return process_vm_writev(call->thread, &ours, 1, &theirs, 1, 0) < 0 ? -EFAULT : 0;
}

static int connect_by_path(const struct brokered *call, int socket_fd, const char *path)
{
	cleanup_free char *real = NULL;
	cleanup_fd int target = broker_open(call, AT_FDCWD, path, 0, &real);
	if (target < 0)
		return target;
	bool is_allowed = broker_is_own(call, real);
	vector_each (opening, &call->broker->confinement->view->openings)
		if (strcmp(opening->real, real) == 0 || strcmp(opening->path, real) == 0)
			is_allowed = opening->access == ACCESS_SOCKET;
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", target);
	return !is_allowed							   ? -EACCES :
	       connect(socket_fd, (struct sockaddr *)&address, sizeof address) < 0 ? -errno :
										     0;
}

static int connect_for_caller(const struct brokered *call)
{
	const struct confinement *confinement = call->broker->confinement;
	/* It is longer than any address, so a path ends. */
	union {
		struct sockaddr any;
		struct sockaddr_un local;
		char bytes[sizeof(struct sockaddr_storage) + 1];
	} address = { .bytes = { 0 } };
	socklen_t size = (socklen_t)call->arguments[2];
	if (size >= sizeof address.bytes ||
	    read_exactly(call->memory, &address, size, call->arguments[1]) < 0)
		return -EINVAL;
	cleanup_fd int process = (int)syscall(SYS_pidfd_open, process_of_thread(call->thread), 0);
	cleanup_fd int fd = (int)syscall(SYS_pidfd_getfd, process, (int)call->arguments[0], 0);
	if (fd < 0)
		return -errno;
	bool is_local = address.any.sa_family == AF_UNIX, net = confinement->view->policy->net;
	if (is_local && address.local.sun_path[0])
		return connect_by_path(call, fd,
				       address.bytes + offsetof(struct sockaddr_un, sun_path));
	/* X clients try an abstract name first, and go on to the path only after this error. */
	if (!(confinement->has_namespaces && !net) && (is_local || !net))
		return -ECONNREFUSED;
	return connect(fd, &address.any, size) < 0 ? -errno : 0;
}

static int64_t make_connection(const struct brokered *call)
{
	uint32_t verdict = call->broker->verdicts.of[CLASS_CONNECT];
	if (verdict != SECCOMP_RET_USER_NOTIF)
		return verdict == SECCOMP_RET_ALLOW ? BROKER_CONTINUE : -EACCES;
	/* It may wait for minutes. */
	pid_t helper = fork();
	if (helper != 0)
		return helper < 0 ? -EAGAIN : BROKER_LATER;
	broker_answer(call, connect_for_caller(call));
	_exit(0);
}

int64_t broker_use_socket(struct brokered *call)
{
	if (call->operation == OPERATION_SOCKETCALL) {
		uint64_t which = call->arguments[0];
		uint32_t words[4] = { 0 };
		if (read_exactly(call->memory, words, which == SYS_SOCKETPAIR ? 16 : 12,
				 call->arguments[1]) < 0)
			return -EFAULT;
		call->operation = which == SYS_SOCKET  ? OPERATION_SOCKET :
				  which == SYS_CONNECT ? OPERATION_CONNECT :
							 OPERATION_SOCKETPAIR;
		for (size_t i = 0; i < COUNT(words); i++)
			call->arguments[i] = words[i];
	}
	return call->operation == OPERATION_CONNECT ? make_connection(call) : make_socket(call);
}
