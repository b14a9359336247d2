/* Makes a connection for the program, on a copy of its socket. Init must never wait for one, so a
 * connection that is not ready goes on a list, and init's loop tries it again. */
#pragma once

#include "runtime/sandbox/signals.h"

#include <sys/socket.h>
#include <sys/types.h>
#include <sys/un.h>

struct broker;
struct broker_call;

struct address {
	/* One byte longer than any address, so that a path in it always ends with a zero. */
	union {
		struct sockaddr any;
		struct sockaddr_un local;
		char bytes[sizeof(struct sockaddr_storage) + 1];
	};
	socklen_t size;
};

struct connection {
	uint64_t call_id;
	pid_t thread;
	int fd;
	int target_fd; /* that the address names by /proc/self/fd, or -1 */
	struct address address;
	int64_t deadline; /* in milliseconds, by SO_SNDTIMEO; or 0 */
	int ticks_with_signal;
};

struct connections {
	VECTOR(struct connection) waiting;
	int64_t next_tick;
	/* The sockets that were last connected; see hide_repetition. */
	ino_t recent[16];
	size_t recent_count;
};

/* Takes SIGALRM for init's own use. */
int connections_prepare(struct error *err);
/* The address of the socket that a descriptor with O_PATH leads to. */
struct address address_of_handle(int target_fd);
/* Gives the result, or BROKER_DEFERRED. It copies `target_fd` if it has to wait. */
int64_t connections_make(const struct broker_call *call, const struct address *address,
			 int target_fd);
/* Adds what to wait for, and gives the time limit for poll. */
int connections_watch(const struct connections *connections, poll_list *fds);
/* `fds` are those that connections_watch added. Call it before the broker takes another call. */
int connections_continue(struct broker *broker, const struct pollfd *fds, struct error *err);
