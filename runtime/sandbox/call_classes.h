/* The system call filter is compiled once, at build time, by compile/filter.c. It sorts calls into
 * these classes, and each start fills in what a class gets. */
#pragma once

#include <linux/filter.h>
#include <stddef.h>
#include <stdint.h>

enum call_class {
	CLASS_FORBIDDEN = 1,
	CLASS_ABSENT, /* callers fall back on a call that a filter can look into */
	CLASS_HOST_WIDE, /* only a namespace keeps it from the host */
	CLASS_ATTRIBUTES, /* extended ones, which Landlock does not govern */
	CLASS_METADATA, /* modes and times, likewise */
	CLASS_TRUNCATE,
	CLASS_CREATE, /* as fopen does it; CUDA fails unless it can name its threads so, in /proc */
	CLASS_SIGNAL, /* to a process by its number */
	CLASS_SIGNAL_BY_FILE,
	CLASS_SIGNAL_GROUP, /* to the caller's process group, which has members outside */
	CLASS_PRIORITY, /* and limits, of a process by its number */
	CLASS_INTERNET,
	CLASS_LOCAL_STREAM,
	CLASS_LOCAL_DATAGRAM, /* it reaches a socket without connect */
	CLASS_CONNECT,
	CLASS_SOCKET_32, /* socketcall hides its arguments from a filter */
	CLASS_COUNT,
};

/* What the broker does for a call that the filter hands it. */
enum operation {
	OPERATION_TARGET_FIRST, /* the first argument is a process */
	OPERATION_TARGET_SECOND,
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

/* A class is the data of a SECCOMP_RET_TRACE. */
extern const struct sock_filter compiled_filter[];
extern const size_t compiled_filter_length;
/* Ends with architecture 0. */
extern const struct brokered_call brokered_calls[];
