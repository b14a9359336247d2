#include "runtime/sandbox/supervisor.h"

#include "common/base/log.h"
#include "runtime/sandbox/channel.h"
#include "runtime/sandbox/init.h"
#include "runtime/sandbox/namespaces.h"
#include "runtime/sandbox/streams.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct supervisor {
	const struct setup *setup;
	pid_t init;
	int channel; /* to init */
};

/* Takes the signal's default action. After a stop signal it returns once the process continues. */
static void raise_by_default(int number)
{
	sigset_t only;
	sigemptyset(&only);
	sigaddset(&only, number);
	signal(number, SIG_DFL);
	kill(getpid(), number);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	sigprocmask(SIG_BLOCK, &only, NULL);
}

static _Noreturn void die_by_signal(int number)
{
	/* A core dump of the supervisor is of no use, and could overwrite the program's. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	raise_by_default(number);
	/* Process 1 of a container is immune to its own signals. */
	_exit(128 + number);
}

static void repeat_status(int status)
{
	if (WIFEXITED(status))
		_exit(WEXITSTATUS(status));
	if (WIFSIGNALED(status))
		die_by_signal(WTERMSIG(status));
	raise_by_default(WSTOPSIG(status));
}

static bool needs_forwarding(const struct signalfd_siginfo *signal)
{
	if (signal->ssi_signo == SIGCHLD)
		return false;
	/* The kernel sends these two to one process: the session's leader, and the timer's owner.
	 */
	if (signal->ssi_signo == SIGHUP || signal->ssi_signo == SIGALRM)
		return true;
	/* The terminal signals the whole process group, so the program has those already. */
	return signal->ssi_code != SI_KERNEL;
}

static int forward_signal(const struct supervisor *supervisor, struct error *err)
{
	struct signalfd_siginfo signal;
	if (signals_read(&supervisor->setup->signals, &signal, err) < 0)
		return -1;
	if (!needs_forwarding(&signal))
		return 0;
	/* EAGAIN: the queue of real-time signals is full, as it would be for the program. */
	if (sigqueue(supervisor->init, (int)signal.ssi_signo, (union sigval){ 0 }) < 0 &&
	    errno != EAGAIN)
		return fail_errno(err, NO_CURE, "cannot forward signal %u", signal.ssi_signo);
	return 0;
}

static int handle_message(const struct supervisor *supervisor, struct error *err)
{
	struct message message;
	if (channel_receive(supervisor->channel, &message, NULL, err) < 0)
		return -1;
	if (message.kind == MESSAGE_ERROR) {
		*err = message.error;
		return -1;
	}
	/* init blocks all other signals. */
	if (message.kind == MESSAGE_CLOSED)
		die_by_signal(SIGKILL);
	repeat_status(message.status);
	return 0;
}

/* Returns only with an error. */
static void supervise(const struct supervisor *supervisor, struct error *err)
{
	enum { SIGNALS, CHANNEL };
	struct pollfd fds[] = {
		[SIGNALS] = { .fd = supervisor->setup->signals.fd, .events = POLLIN },
		[CHANNEL] = { .fd = supervisor->channel, .events = POLLIN },
	};
	streams_release();
	while (signals_poll(fds, COUNT(fds), err) == 0) {
		if (fds[SIGNALS].revents && forward_signal(supervisor, err) < 0)
			return;
		if (fds[CHANNEL].revents && handle_message(supervisor, err) < 0)
			return;
	}
}

static int start_init(struct supervisor *supervisor, struct error *err)
{
	const struct confinement *confinement = &supervisor->setup->confinement;
	cleanup_fd int inits_end = -1;
	if (channel_open(&supervisor->channel, &inits_end, err) < 0)
		return -1;
	/* Or the children would print what is buffered again. */
	fflush(NULL);
	if (confinement->has_namespaces)
		supervisor->init = namespaces_fork(confinement->view->policy);
	else
		supervisor->init = fork();
	if (supervisor->init < 0)
		return fail_errno(err, NO_CURE, "forbidden here");
	if (supervisor->init == 0) {
		close(supervisor->channel);
		init_run(supervisor->setup, inits_end);
	}
	return 0;
}

/* When its channel closes, init kills everything in the sandbox and exits. */
static void stop_init(struct supervisor *supervisor)
{
	close_indirect(&supervisor->channel);
	if (supervisor->init > 0)
		waitpid(supervisor->init, NULL, 0);
}

enum supervisor_result supervisor_run(const struct setup *setup, struct error *err)
{
	cleanup(stop_init) struct supervisor supervisor = { .setup = setup, .channel = -1 };
	if (start_init(&supervisor, err) < 0)
		return SUPERVISOR_NOT_STARTED;
	struct message first;
	if (channel_receive(supervisor.channel, &first, NULL, err) < 0) {
		error_add_context(err, "the sandbox failed");
		return SUPERVISOR_FAILED;
	}
	if (first.kind == MESSAGE_CLOSED) {
		error_set(err, NO_CURE, "the sandbox's init died");
		return SUPERVISOR_NOT_STARTED;
	}
	if (first.kind == MESSAGE_ERROR) {
		*err = first.error;
		return SUPERVISOR_NOT_STARTED;
	}
	debug("confined %s namespaces, with Landlock ABI %d",
	      setup->confinement.has_namespaces ? "with" : "without",
	      setup->confinement.landlock_abi);
	supervise(&supervisor, err);
	error_add_context(err, "the sandbox failed");
	return SUPERVISOR_FAILED;
}
