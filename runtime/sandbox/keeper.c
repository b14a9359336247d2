#include "runtime/sandbox/keeper.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "runtime/sandbox/broker.h"
#include "runtime/sandbox/inmate.h"
#include "runtime/sandbox/namespaces.h"
#include "runtime/sandbox/processes.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void tell(const struct keeper *keeper, struct keeper_news news)
{
	send(keeper->supervisor, &news, sizeof news, MSG_NOSIGNAL);
}

/* Without a root of its own, the program gets two folders in a private one of the host's. */
static int make_scratch(struct confinement *confinement, char **scratch, struct error *err)
{
	const char *const places[] = { getenv("TMPDIR") ?: "/tmp", "/tmp", "/var/tmp", "/dev/shm" };
	for (size_t i = 0; i < COUNT(places) && !*scratch; i++) {
		cleanup_free char *pattern = path_join(places[i], "holdall-sandbox.XXXXXX");
		*scratch = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
	}
	if (!*scratch || mkdir(confinement->home = path_join(*scratch, "home"), 0700) < 0 ||
	    mkdir(confinement->temporary = path_join(*scratch, "tmp"), 0700) < 0)
		return fail_errno(err, NO_CURE, "cannot make a temporary folder");
	return 0;
}

static int prepare(struct keeper *keeper, char **scratch, struct error *err)
{
	struct confinement *confinement = &keeper->confinement;
	if (confinement->has_namespaces) {
		confinement->home = NAMESPACE_HOME;
		confinement->temporary = "/tmp";
		return namespaces_furnish(confinement->view, keeper->user, keeper->group, err);
	}
	if (access("/proc/self/status", R_OK) < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
		return fail(err, NO_CURE, "it cannot follow the program's children without /proc");
	return make_scratch(confinement, scratch, err);
}

/* Gives true once the program has ended. */
static bool reap(const struct keeper *keeper, pid_t program, int *final_status)
{
	int status;
	for (pid_t child; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
		if (child == program && !WIFSTOPPED(status)) {
			*final_status = status;
			return true;
		}
		if (child == program)
			tell(keeper, (struct keeper_news){ NEWS_STATUS, .status = status });
	}
	return false;
}

static int watch(const struct keeper *keeper, const struct broker *broker, pid_t program)
{
	sigset_t all;
	sigfillset(&all);
	struct pollfd waits[] = { { signalfd(-1, &all, 0), POLLIN, 0 },
				  { broker->listener, POLLIN, 0 },
				  { keeper->supervisor, POLLIN, 0 } };
	int status = SIGKILL;
	while (poll(waits, COUNT(waits), -1) >= 0 && !waits[2].revents) {
		struct signalfd_siginfo signal;
		if (waits[1].revents & POLLIN)
			broker_serve(broker);
		else if (waits[1].revents)
			waits[1].fd = -1;
		if (!waits[0].revents || read(waits[0].fd, &signal, sizeof signal) < 0)
			continue;
		if (signal.ssi_code == SI_QUEUE)
			kill(program, (int)signal.ssi_signo);
		else if (signal.ssi_signo == SIGCHLD && reap(keeper, program, &status))
			break;
	}
	return status;
}

void keeper_run(struct keeper *keeper)
{
	struct error err;
	char *scratch = NULL;
	struct broker broker = { &keeper->confinement, .listener = -1 };
	mode_t callers_mask = umask(022);
	int prepared = prepare(keeper, &scratch, &err);
	umask(callers_mask);
	pid_t program = prepared < 0 ? -1 : inmate_start(keeper, &broker, &err);
	struct keeper_news last = { .kind = program < 0 ? NEWS_UNFIT : NEWS_STATUS };
	if (program < 0) {
		snprintf(last.text, sizeof last.text, "%.*s", (int)sizeof last.text - 1,
			 err.message);
	} else {
		tell(keeper, (struct keeper_news){ .kind = NEWS_STARTED });
		/* A reader must see the end when the program closes its output. */
		close(STDIN_FILENO);
		close(STDOUT_FILENO);
		/* Outside the job, it survives a kill of the job and can clean up. */
		if (scratch)
			setpgid(0, 0);
		last.status = watch(keeper, &broker, program);
	}
	if (keeper->confinement.has_namespaces) {
		kill(-1, SIGKILL);
		while (waitpid(-1, NULL, __WALL) > 0)
			continue;
	} else if (scratch) {
		processes_kill_descendants();
		remove_tree(scratch);
	}
	tell(keeper, last);
	_exit(0);
}
