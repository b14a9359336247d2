/* The supervisor and init block all signals, and read them from a descriptor in their loops. */
#pragma once

#include "common/base/error.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

typedef VECTOR(struct pollfd) poll_list;

struct signals {
	int fd; /* after a fork, each process reads its own signals from it */
	sigset_t callers_mask;
	struct sigaction callers_sigchld;
};

/* The supervisor forwards each signal as the value of this one, so that they queue in order. */
#define SIGNAL_FORWARDED SIGRTMAX
/* Added to that value: the signal went to the caller's whole process group. */
enum { FORWARDED_FROM_GROUP = 0x100 };

int signals_capture(struct signals *signals, struct error *err);
/* Gives this process the caller's mask and SIGCHLD action back. */
int signals_restore(const struct signals *signals, struct error *err);
/* poll, with a time limit in milliseconds or -1. Each `revents` is valid afterwards. */
int signals_poll(struct pollfd *fds, size_t count, int limit, struct error *err);
int signals_read(const struct signals *signals, struct signalfd_siginfo *signal, struct error *err);
