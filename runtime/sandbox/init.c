#include "runtime/sandbox/init.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "runtime/sandbox/broker.h"
#include "runtime/sandbox/channel.h"
#include "runtime/sandbox/namespaces.h"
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
	char *scratch; /* without namespaces: the host folder that holds $HOME and $TMPDIR */
	struct sandboxed_process program;
	bool program_has_ended;
	int status; /* the program's last, as from waitpid */
};

/* Null if no place will do. */
static char *make_scratch_folder(void)
{
	const char *const places[] = { getenv("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm" };
	for (size_t i = 0; i < COUNT(places); i++) {
		if (!places[i])
			continue;
		cleanup_free char *pattern = path_join(places[i], "holdall-sandbox.XXXXXX");
		if (mkdtemp(pattern))
			return realpath(pattern, NULL);
	}
	return NULL;
}

static int prepare_for_landlock(struct init *init, struct error *err)
{
	if (access("/proc/self/status", R_OK) < 0)
		return fail_errno(err, cure("mount /proc"),
				  "cannot find the program's children without /proc");
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
		return fail_errno(err, NO_CURE, "cannot become a subreaper");
	init->scratch = make_scratch_folder();
	if (!init->scratch)
		return fail_errno(err, cure("set TMPDIR to a folder that you can write"),
				  "cannot make a temporary folder");
	struct confinement *confinement = &init->setup.confinement;
	confinement->home = path_join(init->scratch, "home");
	confinement->temporary = path_join(init->scratch, "tmp");
	if (mkdir(confinement->home, 0700) < 0 || mkdir(confinement->temporary, 0700) < 0)
		return fail_errno(err, NO_CURE, "cannot make a folder in %s", init->scratch);
	return 0;
}

static int prepare_namespaces(struct setup *setup, struct error *err)
{
	setup->confinement.home = NAMESPACE_HOME;
	setup->confinement.temporary = "/tmp";
	return namespaces_build_root(setup->confinement.view, setup->user, setup->group, err);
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

static int start_program(struct init *init, struct error *err)
{
	if (prepare_back_end(init, err) < 0 ||
	    sandboxed_process_create(&init->program, &init->setup, err) < 0)
		return -1;
	/* Until the supervisor has this message it may try another back end, so the program must
	 * not run before. */
	if (channel_send(init->channel, &(struct message){ .kind = MESSAGE_START }, -1, err) < 0 ||
	    sandboxed_process_start(&init->program, err) < 0)
		return -1;
	streams_release();
	/* Without a PID namespace only init can end the program's children. In a process group of
	 * its own it survives a SIGKILL to the caller's group, and does so. */
	if (!init->setup.confinement.has_namespaces && setpgid(0, 0) < 0)
		return fail_errno(err, NO_CURE, "cannot make a process group");
	return 0;
}

/* Reaps the children that have ended, and tells the supervisor if the program has stopped. */
static int reap_children(struct init *init, struct error *err)
{
	while (!init->program_has_ended) {
		int status;
		pid_t child = waitpid(-1, &status, WNOHANG | WUNTRACED);
		if (child < 0)
			return fail_errno(err, NO_CURE, "cannot wait for the program");
		if (child == 0)
			break;
		if (child != init->program.pid)
			continue;
		if (WIFSTOPPED(status)) {
			const struct message stop = { .kind = MESSAGE_STATUS, .status = status };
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
	/* Other signals went to init's process group, and so to the program too. */
	if (signal.ssi_code == SI_QUEUE && kill(init->program.pid, (int)signal.ssi_signo) < 0)
		return fail_errno(err, NO_CURE, "cannot deliver signal %u", signal.ssi_signo);
	return 0;
}

static int serve_until_program_ends(struct init *init, struct error *err)
{
	const struct broker broker = {
		.confinement = &init->setup.confinement,
		.verdicts = init->program.verdicts,
		.listener = init->program.listener,
	};
	enum { SIGNALS, LISTENER, SUPERVISOR };
	struct pollfd fds[] = {
		[SIGNALS] = { .fd = init->setup.signals.fd, .events = POLLIN },
		[LISTENER] = { .fd = broker.listener, .events = POLLIN },
		[SUPERVISOR] = { .fd = init->channel, .events = POLLIN },
	};
	while (!init->program_has_ended) {
		if (signals_poll(fds, COUNT(fds), err) < 0)
			return -1;
		/* The supervisor sends no messages, so this is the end of the channel. */
		if (fds[SUPERVISOR].revents)
			return fail(err, NO_CURE, "the supervisor has gone");
		if ((fds[LISTENER].revents & POLLIN) && broker_serve(&broker, err) < 0)
			return -1;
		/* No process has the filter any more. */
		if (fds[LISTENER].revents & (POLLHUP | POLLNVAL))
			fds[LISTENER].fd = -1;
		if (fds[SIGNALS].revents && handle_signal(init, err) < 0)
			return -1;
	}
	return 0;
}

static int clean_up(const struct init *init, struct error *err)
{
	if (init->setup.confinement.has_namespaces) {
		processes_kill_namespace();
		return 0;
	}
	if (init->program.pid > 0 && !init->program_has_ended)
		kill(init->program.pid, SIGKILL);
	int result = processes_kill_descendants(err);
	if (init->scratch)
		remove_tree(init->scratch);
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
