#include "runtime/sandbox/supervisor.h"

#include "common/base/log.h"
#include "runtime/sandbox/channel.h"
#include "runtime/sandbox/init.h"
#include "runtime/sandbox/namespaces.h"
#include "runtime/sandbox/report.h"
#include "runtime/sandbox/streams.h"
#include "runtime/sandbox/witness.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct supervisor {
	const struct setup *setup;
	pid_t init;
	int channel; /* to init */
	struct witness witness;
	unsigned continues; /* how many SIGCONTs it has forwarded */
	struct run_report report;
};

/* When its channel closes, init kills everything in the sandbox and exits. Only by waiting for it
 * does this process take over the processor time and the memory that the program used. */
static void stop_children(struct supervisor *supervisor)
{
	close_indirect(&supervisor->channel);
	witness_stop(&supervisor->witness);
	if (supervisor->init > 0)
		waitpid(supervisor->init, NULL, 0);
}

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

static _Noreturn void end_like_program(struct supervisor *supervisor, int status)
{
	stop_children(supervisor);
	report_print(&supervisor->report, supervisor->setup->program, status);
	if (WIFSIGNALED(status))
		die_by_signal(WTERMSIG(status));
	_exit(WEXITSTATUS(status));
}

static void stop_like_program(const struct supervisor *supervisor, const struct message *message)
{
	/* A SIGSTOP to the whole group has stopped this process too, and is over by now. */
	sigset_t pending;
	sigpending(&pending);
	if (WSTOPSIG(message->status) == SIGSTOP &&
	    (message->continues != supervisor->continues || sigismember(&pending, SIGCONT)))
		return;
	raise_by_default(WSTOPSIG(message->status));
}

static bool went_to_group(struct supervisor *supervisor, const struct signalfd_siginfo *signal)
{
	if (witness_has_had(&supervisor->witness, signal))
		return true;
	/* The terminal signals the whole group. The kernel sends these two to one process: the
	 * session's leader, and the timer's owner. */
	return signal->ssi_code == SI_KERNEL && signal->ssi_signo != SIGHUP &&
	       signal->ssi_signo != SIGALRM;
}

static int forward_signal(struct supervisor *supervisor, struct error *err)
{
	struct signalfd_siginfo signal;
	if (signals_read(&supervisor->setup->signals, &signal, err) < 0)
		return -1;
	if (signal.ssi_signo == SIGCHLD)
		return 0;
	union sigval value = { .sival_int = (int)signal.ssi_signo };
	if (went_to_group(supervisor, &signal))
		value.sival_int |= FORWARDED_FROM_GROUP;
	if (sigqueue(supervisor->init, SIGNAL_FORWARDED, value) == 0)
		supervisor->continues += signal.ssi_signo == SIGCONT;
	/* EAGAIN: the user's queue of signals is full. */
	else if (errno != EAGAIN)
		return fail_errno(err, NO_CURE, "cannot forward signal %u", signal.ssi_signo);
	return 0;
}

static int handle_message(struct supervisor *supervisor, struct error *err)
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
	if (message.kind == MESSAGE_NOTE)
		report_add(&supervisor->report, supervisor->setup->program, message.note,
			   message.subject);
	else if (WIFSTOPPED(message.status))
		stop_like_program(supervisor, &message);
	else
		end_like_program(supervisor, message.status);
	return 0;
}

/* Returns only with an error. */
static void supervise(struct supervisor *supervisor, struct error *err)
{
	enum { SIGNALS, CHANNEL };
	struct pollfd fds[] = {
		[SIGNALS] = { .fd = supervisor->setup->signals.fd, .events = POLLIN },
		[CHANNEL] = { .fd = supervisor->channel, .events = POLLIN },
	};
	streams_release();
	while (signals_poll(fds, COUNT(fds), -1, err) == 0) {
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

static void supervisor_free(struct supervisor *supervisor)
{
	stop_children(supervisor);
	report_free(&supervisor->report);
}

enum supervisor_result supervisor_run(const struct setup *setup, struct error *err)
{
	cleanup(supervisor_free) struct supervisor supervisor = { .setup = setup,
								  .channel = -1,
								  .witness = NO_WITNESS };
	if (start_init(&supervisor, err) < 0)
		return SUPERVISOR_NOT_STARTED;
	struct message first;
	if (witness_start(&supervisor.witness, supervisor.channel, err) < 0 ||
	    channel_receive(supervisor.channel, &first, NULL, err) < 0) {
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
