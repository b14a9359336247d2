#include "runtime/sandbox/init.h"

#include "runtime/sandbox/broker.h"
#include "runtime/sandbox/channel.h"
#include "runtime/sandbox/namespaces.h"
#include "runtime/sandbox/private_folders.h"
#include "runtime/sandbox/processes.h"
#include "runtime/sandbox/sandboxed_process.h"
#include "runtime/sandbox/streams.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct init {
	struct setup setup;
	int channel; /* to the supervisor */
	struct scratch scratch;
	struct relays relays;
	struct sandboxed_process program;
	struct broker broker;
	pid_t callers_group;
	unsigned continues; /* how many SIGCONTs the supervisor has forwarded */
	bool program_has_ended;
	int status; /* the program's last, as from waitpid */
};

static int prepare_for_landlock(struct init *init, struct error *err)
{
	if (access("/proc/self/status", R_OK) < 0)
		return fail_errno(err, cure("mount /proc"),
				  "cannot find the program's children without /proc");
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
		return fail_errno(err, NO_CURE, "cannot become a subreaper");
	return private_folders_make(&init->scratch, &init->setup.confinement, err);
}

static int prepare_namespaces(struct setup *setup, struct error *err)
{
	setup->confinement.home = NAMESPACE_HOME;
	setup->confinement.temporary = "/tmp";
	setup->confinement.shared_memory = "/dev/shm";
	return namespaces_build_root(setup, err);
}

static int prepare_back_end(struct init *init, struct error *err)
{
	/* The sandbox's folders must be usable whatever the caller's umask is. */
	mode_t callers_umask = umask(022);
	int result;
	if (init->setup.confinement.has_namespaces)
		result = prepare_namespaces(&init->setup, err);
	else
		result = prepare_for_landlock(init, err);
	umask(callers_umask);
	return result;
}

/* In a process group of its own, init survives a SIGKILL to the caller's group, and can clean up.
 * What the group was sent before the program was in it, the program gets now. */
static int leave_callers_group(struct init *init, struct error *err)
{
	init->callers_group = getpgid(0);
	sigset_t pending;
	if (setpgid(0, 0) < 0 || sigpending(&pending) < 0)
		return fail_errno(err, NO_CURE, "cannot create a process group");
	for (int signal = 1; signal < SIGNAL_FORWARDED; signal++)
		if (signal != SIGCHLD && sigismember(&pending, signal) == 1)
			kill(init->program.pid, signal);
	return 0;
}

static int start_program(struct init *init, struct error *err)
{
	const struct confinement *confinement = &init->setup.confinement;
	if (relays_open(&init->relays, confinement, err) < 0 || prepare_back_end(init, err) < 0 ||
	    sandboxed_process_create(&init->program, &init->setup, &init->relays, err) < 0 ||
	    leave_callers_group(init, err) < 0)
		return -1;
	init->broker = (struct broker){
		.confinement = confinement,
		.verdicts = init->program.verdicts,
		.listener = init->program.listener,
		.channel = init->channel,
	};
	/* Until the supervisor has this message it may try another back end, so the program must
	 * not run before. */
	if (broker_start(&init->broker, err) < 0 ||
	    channel_send(init->channel, &(struct message){ .kind = MESSAGE_START }, -1, err) < 0 ||
	    sandboxed_process_start(&init->program, err) < 0)
		return -1;
	streams_release();
	return 0;
}

/* Reaps the children that have ended, and tells the supervisor if the program has stopped. */
static int reap_children(struct init *init, struct error *err)
{
	enum { MOST_AT_A_TIME = 64 };
	for (int count = 0; !init->program_has_ended; count++) {
		/* Traced threads can stop without end, and the loop's other work must go on. */
		if (count == MOST_AT_A_TIME) {
			kill(getpid(), SIGCHLD);
			break;
		}
		int status;
		pid_t child = waitpid(-1, &status, WNOHANG | WUNTRACED | __WALL);
		if (child < 0)
			return fail_errno(err, NO_CURE, "cannot wait for the program");
		if (child == 0)
			break;
		if (tracer_handle_status(&init->broker, child, status) ||
		    child != init->program.pid)
			continue;
		if (WIFSTOPPED(status)) {
			const struct message stop = { .kind = MESSAGE_STATUS,
						      .status = status,
						      .continues = init->continues };
			if (channel_send(init->channel, &stop, -1, err) < 0)
				return -1;
		} else {
			init->status = status;
			init->program_has_ended = true;
		}
	}
	return 0;
}

static int handle_signal(struct init *init, struct error *err)
{
	struct signalfd_siginfo signal;
	if (signals_read(&init->setup.signals, &signal, err) < 0)
		return -1;
	if (signal.ssi_signo == SIGCHLD)
		return reap_children(init, err);
	if ((int)signal.ssi_signo != SIGNAL_FORWARDED || signal.ssi_code != SI_QUEUE)
		return 0;
	int number = signal.ssi_int & ~FORWARDED_FROM_GROUP;
	init->continues += number == SIGCONT;
	/* The program has had that one, unless it has made a group of its own. */
	if ((signal.ssi_int & FORWARDED_FROM_GROUP) &&
	    getpgid(init->program.pid) == init->callers_group)
		return 0;
	if (kill(init->program.pid, number) < 0)
		return fail_errno(err, NO_CURE, "cannot deliver signal %d", number);
	return 0;
}

static int serve_until_program_ends(struct init *init, struct error *err)
{
	enum { SIGNALS, LISTENER, SUPERVISOR, RELAYS, CONNECTIONS = RELAYS + RELAY_COUNT };
	int listener = init->broker.listener;
	cleanup_vector poll_list list = { 0 };
	while (!init->program_has_ended) {
		list.count = 0;
		vector_push(&list,
			    (struct pollfd){ .fd = init->setup.signals.fd, .events = POLLIN });
		vector_push(&list, (struct pollfd){ .fd = listener, .events = POLLIN });
		vector_push(&list, (struct pollfd){ .fd = init->channel, .events = POLLIN });
		relays_watch(&init->relays, &list);
		int limit = connections_watch(&init->broker.connections, &list);
		const struct pollfd *fds = list.items;
		if (signals_poll(list.items, list.count, limit, err) < 0)
			return -1;
		/* The supervisor sends no messages, so this is the end of the channel. */
		if (fds[SUPERVISOR].revents)
			return fail(err, NO_CURE, "the supervisor has exited");
		if (relays_continue(&init->relays, fds + RELAYS, err) < 0 ||
		    connections_continue(&init->broker, fds + CONNECTIONS, err) < 0)
			return -1;
		if ((fds[LISTENER].revents & POLLIN) && broker_serve(&init->broker, err) < 0)
			return -1;
		/* No process has the filter any more. */
		if (fds[LISTENER].revents & (POLLHUP | POLLNVAL))
			listener = -1;
		if (fds[SIGNALS].revents && handle_signal(init, err) < 0)
			return -1;
	}
	return 0;
}

static int kill_all(const struct init *init, struct error *err)
{
	if (init->setup.confinement.has_namespaces) {
		processes_kill_namespace();
		return 0;
	}
	if (init->program.pid > 0 && !init->program_has_ended)
		kill(init->program.pid, SIGKILL);
	return processes_kill_descendants(err);
}

static int clean_up(struct init *init, struct error *err)
{
	int result = kill_all(init, err);
	if (result == 0)
		result = relays_finish(&init->relays, err);
	if (result == 0 && init->program_has_ended)
		private_folders_note_files(&init->setup.confinement, init->channel);
	broker_finish(&init->broker);
	private_folders_remove(&init->scratch);
	return result;
}

void init_run(const struct setup *setup, int channel)
{
	struct init init = { .setup = *setup, .channel = channel };
	struct message last = { .kind = MESSAGE_STATUS };
	if (start_program(&init, &last.error) < 0 ||
	    serve_until_program_ends(&init, &last.error) < 0)
		last.kind = MESSAGE_ERROR;
	last.status = init.status;

	/* The last message comes after this, so nothing outlives the supervisor's exit. */
	struct error err;
	if (clean_up(&init, &err) < 0 && last.kind != MESSAGE_ERROR)
		last = (struct message){ .kind = MESSAGE_ERROR, .error = err };
	/* If it fails, the supervisor has gone, or sees the channel close. */
	channel_send(channel, &last, -1, &err);
	_exit(EXIT_SUCCESS);
}
