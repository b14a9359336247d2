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
	/* Reaches the host's IPC objects in ways that Landlock does not govern. */
	CLASS_NEEDS_NAMESPACES,
	/* Likewise System V shared memory and inotify, which the broker can govern. */
	CLASS_SHARED_MEMORY,
	CLASS_WATCH,
	/* Extended attributes, which Landlock does not govern. */
	CLASS_READ_ATTRIBUTES,
	CLASS_CHANGE_ATTRIBUTES,
	/* Changes a mode, an owner or a time, which Landlock does not govern. */
	CLASS_METADATA,
	/* Truncates by path, which Landlock governs from ABI 3. */
	CLASS_TRUNCATE,
	/* Closes the caller's memory to other processes, and so to the broker. */
	CLASS_UNDUMPABLE,
	/* Becomes a tracer, or asks for one. */
	CLASS_TRACE,
	/* Fails without a capability. xterm makes it as root, and gives up then. */
	CLASS_SET_GROUPS,
	/* Signals a process by its id. */
	CLASS_SIGNAL,
	CLASS_SIGNAL_BY_PIDFD,
	/* Signals the caller's process group, which has members outside, or a file's owner. */
	CLASS_SIGNAL_GROUP,
	/* Sets the priority, affinity or limits of a process by its id. */
	CLASS_PRIORITY,
	/* Makes an IP socket. */
	CLASS_INTERNET,
	/* Makes a local socket that must be connected. */
	CLASS_LOCAL_STREAM,
	/* Makes a local socket that can send to any address without connect. */
	CLASS_LOCAL_DATAGRAM,
	CLASS_CONNECT,
	/* Any of the last four on i386, where socketcall hides the arguments from a filter. */
	CLASS_SOCKET_32,
	/* The classes that only path_filter has. A call that takes a path, or that may carry one:
	 */
	CLASS_PATH,
	/* sendto with an address. */
	CLASS_SEND,
	CLASS_COUNT,
};

/* What the broker does for a call that the filter hands it. */
enum operation {
	OPERATION_CHECK_TARGET,
	OPERATION_PTRACE,

	OPERATION_LOOK,
	OPERATION_ACCESS,
	OPERATION_OPEN,
	OPERATION_CREAT,
	OPERATION_MAKE,
	OPERATION_REMOVE,
	OPERATION_RENAME,
	OPERATION_LINK,

	OPERATION_CHMOD,
	OPERATION_CHOWN,
	OPERATION_CHOWN_16,
	OPERATION_TRUNCATE,
	OPERATION_TRUNCATE_64,
	OPERATION_UTIME,
	OPERATION_UTIMES,
	OPERATION_UTIMENSAT,
	OPERATION_UTIMENSAT_64,
	OPERATION_SETXATTR,
	OPERATION_REMOVEXATTR,
	OPERATION_WATCH,

	OPERATION_SHMGET,
	OPERATION_CHECK_SEGMENT,

	OPERATION_SOCKET,
	OPERATION_SOCKETPAIR,
	OPERATION_SOCKETCALL,
	OPERATION_BIND,
	OPERATION_CONNECT,
	OPERATION_SENDTO,
};

/* The letters of a signature, which has one for each argument. A dot is any other argument. */
enum {
	ARGUMENT_FD = 'd', /* where the next path starts; without a path, the file itself */
	ARGUMENT_PATH = 'p',
	ARGUMENT_LINK = 'l', /* a path, in whose last part a link is not followed */
	ARGUMENT_AT_FLAGS = 'f',
	ARGUMENT_VALUES = 'v', /* the first of the operation's own arguments */
};

struct brokered_call {
	uint32_t architecture;
	int number;
	enum operation operation;
	char signature[8];
};

/* A filter returns SECCOMP_RET_TRACE, with the class as the data, where a verdict belongs. */
struct compiled_filter {
	const struct sock_filter *code;
	size_t length;
};

extern const struct compiled_filter main_filter;
/* It gets what the main filter allows, if the broker follows the program's paths. */
extern const struct compiled_filter path_filter;
/* Ends with architecture 0. */
extern const struct brokered_call brokered_calls[];
