#include "runtime/sandbox/sandbox.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "runtime/sandbox/keeper.h"
#include "runtime/sandbox/landlock.h"
#include "runtime/sandbox/namespaces.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Stops or dies as the program did. */
static void suffer(int number)
{
	sigset_t one;
	sigemptyset(&one);
	sigaddset(&one, number);
	signal(number, SIG_DFL);
	kill(getpid(), number);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
	sigprocmask(SIG_BLOCK, &one, NULL);
}

static void mirror(int status)
{
	if (WIFSTOPPED(status)) {
		suffer(WSTOPSIG(status));
		return;
	}
	if (WIFEXITED(status))
		_exit(WEXITSTATUS(status));
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	suffer(WTERMSIG(status));
	_exit(128 + WTERMSIG(status));
}

/* The program is in the caller's job, so it has had the terminal's signals already. */
static bool is_to_be_passed_on(const struct signalfd_siginfo *signal)
{
	if (signal->ssi_signo == SIGCHLD)
		return false;
	return signal->ssi_code != SI_KERNEL || signal->ssi_signo == SIGHUP ||
	       signal->ssi_signo == SIGALRM;
}

static _Noreturn void stand_in(pid_t keeper, int channel, const sigset_t *all)
{
	struct pollfd waits[] = { { signalfd(-1, all, 0), POLLIN, 0 }, { channel, POLLIN, 0 } };
	close(STDIN_FILENO);
	close(STDOUT_FILENO);
	for (;;) {
		struct signalfd_siginfo signal;
		struct keeper_news news = { .status = SIGKILL };
		if (poll(waits, COUNT(waits), -1) < 0)
			continue;
		if (waits[0].revents && read(waits[0].fd, &signal, sizeof signal) > 0 &&
		    is_to_be_passed_on(&signal))
			sigqueue(keeper, (int)signal.ssi_signo, (union sigval){ 0 });
		if (waits[1].revents) {
			recv(channel, &news, sizeof news, 0);
			mirror(news.status);
		}
	}
}

/* Returns only if this back end will not do. */
static void attempt(struct keeper *keeper, const sigset_t *all, struct error *why)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0) {
		error_set_errno(why, errno, NO_CURE, "cannot make a socket pair");
		return;
	}
	cleanup_fd int channel = ends[0], keepers_end = keeper->supervisor = ends[1];
	pid_t child = keeper->confinement.has_namespaces ?
			      namespaces_fork(keeper->program->policy) :
			      fork();
	if (child < 0) {
		error_set_errno(why, errno, NO_CURE, "forbidden here");
		return;
	}
	if (child == 0) {
		close(channel);
		keeper_run(keeper);
	}
	close_indirect(&keepers_end);
	struct keeper_news news = { NEWS_UNFIT, .text = "its process died" };
	recv(channel, &news, sizeof news, 0);
	if (news.kind == NEWS_STARTED) {
		debug("confined %s namespaces, with Landlock ABI %d",
		      keeper->confinement.has_namespaces ? "with" : "without",
		      keeper->confinement.landlock_abi);
		stand_in(child, channel, all);
	}
	waitpid(child, NULL, 0);
	error_set(why, NO_CURE, "%s", news.text);
}

static int check_streams(struct error *err)
{
	struct stat status;
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode) &&
		    !(fcntl(fd, F_GETFD) & FD_CLOEXEC))
			return fail(err, cure("grant the folder with read=PATH instead"),
				    "standard stream %d is a folder, which would lead out of the "
				    "sandbox",
				    fd);
	return 0;
}

int sandbox_run(const struct sandboxed *program, struct error *err)
{
	const char *choice = getenv("HOLDALL_SANDBOX") ?: "",
		   *cap = text_after(choice, "landlock-");
	long abi = landlock_abi(), most = cap ? strtol(cap, NULL, 10) : abi;
	bool only_landlock = (cap && most > 0) || text_equal(choice, "landlock");
	if (*choice && !only_landlock && !text_equal(choice, "namespaces"))
		return fail(err, cure("choose namespaces, landlock or landlock-ABI, or unset it"),
			    "HOLDALL_SANDBOX=%s names no back end", choice);
	if (check_streams(err) < 0)
		return -1;
	cleanup(view_free) struct view view;
	view_make(&view, program->policy, program->root, program->host_files);
	struct keeper keeper = { { &view, .landlock_abi = (int)(most < abi ? most : abi) },
				 program,
				 geteuid(),
				 getegid(),
				 .supervisor = -1 };
	sigset_t all;
	sigfillset(&all);
	fflush(NULL);
	sigprocmask(SIG_BLOCK, &all, &keeper.callers_mask);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL },
		  &keeper.callers_child_action);

	struct error namespaces = { .message = "not chosen" },
		     landlock = { .message = "not in this kernel" };
	keeper.confinement.has_namespaces = true;
	if (!only_landlock)
		attempt(&keeper, &all, &namespaces);
	keeper.confinement.has_namespaces = false;
	if (*choice && !only_landlock)
		error_set(&landlock, NO_CURE, "not chosen");
	else if (abi)
		attempt(&keeper, &all, &landlock);
	return fail(err,
		    cure("allow unprivileged user namespaces, or use Linux 5.13 or later with "
			 "landlock in its lsm= list"),
		    "cannot make the sandbox (user namespaces: %s. Landlock: %s)",
		    namespaces.message, landlock.message);
}
