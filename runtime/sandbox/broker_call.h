/* One system call that waits for the broker, and access to the thread that made it.
 *
 * In the broker's files a result is as the kernel gives it: a number, or a negated errno. */
#pragma once

#include "runtime/sandbox/broker.h"
#include "runtime/sandbox/notes.h"

#include <limits.h>
#include <sys/ioctl.h>
#include <sys/types.h>

struct broker_call {
	struct broker *broker;
	const struct brokered_call *known;
	uint64_t id; /* 0 for a call that a signal has taken back */
	pid_t thread;
	uint64_t arguments[6];
	const uint64_t *values; /* into `arguments`, as the signature says; or zeros */
	int memory; /* the thread's /proc/ID/mem once it is needed, or -1 */
};

/* Two more results: the kernel is to continue the call itself, or the answer comes later. */
#define BROKER_CONTINUE INT64_MIN
#define BROKER_DEFERRED (INT64_MIN + 1)

/* The kernel's own errnos for a call that is to be made again after a signal: if the handler has
 * SA_RESTART, always, and if there is no handler. A thread that has no signal would see them. */
enum { RESTART_IF_ASKED = 512, RESTART_ALWAYS = 513, RESTART_IF_UNHANDLED = 514 };

/* An ioctl on the listener; -1 and errno on failure. */
int broker_control(const struct broker *broker, unsigned long request, void *argument);
/* Whether the call still waits. If so, its thread's id has not passed to a process outside. */
bool broker_is_awaited(const struct broker *broker, uint64_t id);
int broker_answer(const struct broker *broker, uint64_t id, int64_t result, struct error *err);
/* For --explain; without it, this does nothing. */
void broker_note(const struct broker *broker, enum note_kind kind, const char *subject);

/* False for a call that the broker does not know. Close it either way. */
bool broker_call_open(struct broker_call *call, struct broker *broker,
		      const struct seccomp_notif *notification);
void broker_call_close(struct broker_call *call);
bool broker_call_is_32_bit(const struct broker_call *call);
/* These give 0 or a negated errno. */
int broker_call_read(struct broker_call *call, uint64_t address, void *data, size_t size);
int broker_call_read_text(struct broker_call *call, uint64_t address, char *text, size_t size);
/* Copies a descriptor into the program, and gives its number there. */
int broker_call_give_fd(const struct broker_call *call, int fd, bool closes_on_exec);
/* Gives a copy of one of the program's descriptors. */
int broker_call_take_fd(const struct broker_call *call, int number);

/* A file as a call names it. */
struct call_path {
	int dir_fd;
	char text[PATH_MAX]; /* "" for `dir_fd` itself */
	bool follows_link; /* in the last part */
	int argument; /* the position of the path's address */
};

/* Reads the call's first (0) or second (1) path; gives 0 or a negated errno. */
int broker_call_read_path(struct broker_call *call, int which, struct call_path *path);
