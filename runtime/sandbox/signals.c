#include "runtime/sandbox/signals.h"

#include <unistd.h>

int signals_capture(struct signals *signals, struct error *err)
{
	sigset_t all;
	sigfillset(&all);
	signals->fd = signalfd(-1, &all, SFD_CLOEXEC);
	/* If the caller ignores SIGCHLD, the kernel reaps children and their statuses are lost. */
	const struct sigaction by_default = { .sa_handler = SIG_DFL };
	if (signals->fd < 0 || sigprocmask(SIG_BLOCK, &all, &signals->callers_mask) < 0 ||
	    sigaction(SIGCHLD, &by_default, &signals->callers_sigchld) < 0)
		return fail_errno(err, NO_CURE, "the sandbox cannot receive signals");
	return 0;
}

int signals_restore(const struct signals *signals, struct error *err)
{
	if (sigaction(SIGCHLD, &signals->callers_sigchld, NULL) < 0 ||
	    sigprocmask(SIG_SETMASK, &signals->callers_mask, NULL) < 0)
		return fail_errno(err, NO_CURE, "the sandbox cannot unblock the program's signals");
	return 0;
}

int signals_poll(struct pollfd *fds, size_t count, int limit, struct error *err)
{
	while (poll(fds, count, limit) < 0)
		if (errno != EINTR)
			return fail_errno(err, NO_CURE, "cannot wait for events");
	return 0;
}

int signals_read(const struct signals *signals, struct signalfd_siginfo *signal, struct error *err)
{
	while (read(signals->fd, signal, sizeof *signal) < 0)
		if (errno != EINTR)
			return fail_errno(err, NO_CURE, "cannot read a signal");
	return 0;
}
