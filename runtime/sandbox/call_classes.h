/* The seccomp filter is compiled once, at build time, by compile/filter.c. It sorts system calls
 * into these classes, and each start replaces a class by its verdict. Other calls are allowed. */
#pragma once

#include <linux/filter.h>
#include <stddef.h>
#include <stdint.h>

enum call_class {
	/* Always fails with EPERM. */
	CLASS_FORBIDDEN = 1,
	/* Always fails with ENOSYS, so that callers use an older call, which a filter can judge. */
	CLASS_ABSENT,
	/* Reaches the host's IPC objects or files in ways that Landlock does not govern. */
	CLASS_NEEDS_NAMESPACES,
	/* Extended attributes, which Landlock does not govern. */
	CLASS_ATTRIBUTES,
	/* Changes a mode or a time, which Landlock does not govern. */
	CLASS_METADATA,
	/* Truncates by path, which Landlock governs from ABI 3. */
	CLASS_TRUNCATE,
	/* openat with O_WRONLY and O_CREAT, as CUDA opens a thread's name in /proc. */
	CLASS_CREATE,
	/* Signals a process by its id. */
	CLASS_SIGNAL,
	CLASS_SIGNAL_BY_PIDFD,
	/* Signals the caller's process group, which has members outside, or a file's owner. */
	CLASS_SIGNAL_GROUP,
	/* Sets the priority, affinity or limits of a process by its id. */
	CLASS_PRIORITY,
	/* Makes an IP socket, or a netlink socket for routes. */
	CLASS_INTERNET,
	/* Makes a local socket that must be connected. */
	CLASS_LOCAL_STREAM,
	/* Makes a local socket that can send to any address without connect. */
	CLASS_LOCAL_DATAGRAM,
	CLASS_CONNECT,
	/* Any of the last four on i386, where socketcall hides the arguments from a filter. */
	CLASS_SOCKET_32,
	CLASS_COUNT,
};

/* What the broker does for a call that the filter hands it. */
enum operation {
	OPERATION_TARGET_FIRST, /* checks the process id in the first argument */
	OPERATION_TARGET_SECOND, /* or in the second */
	OPERATION_OPENAT,
	OPERATION_CHMOD,
	OPERATION_FCHMOD,
	OPERATION_FCHMODAT,
	OPERATION_UTIMENSAT,
	OPERATION_UTIMENSAT_32,
	OPERATION_SOCKET,
	OPERATION_SOCKETPAIR,
	OPERATION_CONNECT,
	OPERATION_SOCKETCALL,
};

struct brokered_call {
	uint32_t architecture;
	int number;
	enum operation operation;
};

/* It returns SECCOMP_RET_TRACE, with the class as the data, where a verdict belongs. */
extern const struct sock_filter compiled_filter[];
extern const size_t compiled_filter_length;
/* Ends with architecture 0. */
extern const struct brokered_call brokered_calls[];
