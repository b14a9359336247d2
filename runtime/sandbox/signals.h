/* The supervisor and init block all signals, and read them from a descriptor in their loops. */
#pragma once

#include "common/base/error.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

struct signals {
	int fd; /* after a fork, each process reads its own signals from it */
	sigset_t callers_mask;
	struct sigaction callers_sigchld;
};

int signals_capture(struct signals *signals, struct error *err);
/* Gives this process the caller's mask and SIGCHLD action back. */
int signals_restore(const struct signals *signals, struct error *err);
/* poll without a time limit. Each `revents` is valid afterwards. */
int signals_poll(struct pollfd *fds, size_t count, struct error *err);
int signals_read(const struct signals *signals, struct signalfd_siginfo *signal, struct error *err);
