#include "runtime/sandbox/inmate.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "runtime/sandbox/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The child's one message to the keeper, with the filter's listener beside it. */
struct outcome {
	bool is_confined;
	struct verdicts verdicts;
	char text[400];
};

static ssize_t transfer(int channel, struct outcome *outcome, int *fd, bool is_sender)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof *fd)];
	} control = { .header = { .cmsg_len = CMSG_LEN(sizeof *fd),
				  .cmsg_level = SOL_SOCKET,
				  .cmsg_type = SCM_RIGHTS } };
	memcpy(CMSG_DATA(&control.header), fd, sizeof *fd);
	struct msghdr message = { .msg_iov = &(struct iovec){ outcome, sizeof *outcome },
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = is_sender && *fd <= 0 ? 0 : sizeof control };
	ssize_t size = is_sender ? sendmsg(channel, &message, 0) :
				   recvmsg(channel, &message, MSG_CMSG_CLOEXEC);
	memcpy(fd, CMSG_DATA(&control.header), sizeof *fd);
	return size;
}

/* With no_new_privs, not even root gets them back from exec. */
static int drop_privileges(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };
	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ? -1 :
							    (int)syscall(SYS_capset, &header, none);
}

static int keep_only_standard_streams(void)
{
	enum { CALL_CLOSE_RANGE = 436, ON_EXEC = 4 };
	if (syscall(CALL_CLOSE_RANGE, STDERR_FILENO + 1, ~0U, ON_EXEC) == 0)
		return 0;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	int result = list_folder("/proc/self/fd", &pool, &names);
	vector_each (name, &names) {
		int fd = (int)strtol(*name, NULL, 10);
		if (fd > STDERR_FILENO)
			fcntl(fd, F_SETFD, FD_CLOEXEC);
	}
	return result;
}

static void move_in(const struct confinement *confinement)
{
	const struct view *view = confinement->view;
	clearenv();
	setenv("HOME", confinement->home, 1);
	setenv("TMPDIR", confinement->temporary, 1);
	setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1);
	vector_each (variable, &view->environment)
		putenv((char *)*variable);
	if ((!view->working_folder || chdir(view->working_folder) < 0) &&
	    chdir(confinement->home) < 0)
		debug("cannot enter %s: %m", confinement->home);
}

static int confine(const struct confinement *confinement, struct verdicts *verdicts,
		   struct error *err)
{
	if (drop_privileges() < 0 || keep_only_standard_streams() < 0)
		return fail_errno(err, NO_CURE, "cannot drop privileges");
	if (landlock_confine(confinement, err) < 0)
		return -1;
	/* A process has one listener, and an outer sandbox may have taken it. */
	enum brokerage brokerage = broker_ability();
	*verdicts = filter_decide(confinement, brokerage);
	int listener = filter_install(verdicts);
	if (listener < 0 && errno == EBUSY) {
		*verdicts = filter_decide(confinement, BROKER_NOTHING);
		listener = filter_install(verdicts);
	}
	if (listener < 0)
		return fail_errno(err, NO_CURE, "cannot filter system calls");
	bool wants_socket = false;
	vector_each (opening, &confinement->view->openings)
		wants_socket |= opening->access == ACCESS_SOCKET;
	if (wants_socket &&
	    (verdicts->of[CLASS_LOCAL_STREAM] != SECCOMP_RET_ALLOW ||
	     (verdicts->of[CLASS_CONNECT] & SECCOMP_RET_ACTION_FULL) == SECCOMP_RET_ERRNO))
		return fail(
			err, NO_CURE,
			"it cannot open just one socket, such as a display's, without pidfd_getfd");
	return listener;
}

static _Noreturn void become_program(const struct keeper *keeper, int channel)
{
	struct error err = { 0 };
	struct outcome outcome = { 0 };
	move_in(&keeper->confinement);
	int listener = confine(&keeper->confinement, &outcome.verdicts, &err);
	outcome.is_confined = listener >= 0;
	memcpy(outcome.text, err.message, sizeof outcome.text - 1);
	if (transfer(channel, &outcome, &listener, true) < 0 || !outcome.is_confined)
		_exit(EXIT_FAILURE);
	if (listener > 0)
		close(listener);
	sigaction(SIGCHLD, &keeper->callers_child_action, NULL);
	sigprocmask(SIG_SETMASK, &keeper->callers_mask, NULL);
	_exit(keeper->program->start(keeper->program->context));
}

pid_t inmate_start(const struct keeper *keeper, struct broker *broker, struct error *err)
{
	int ends[2];
	/* The keeper's memory holds all the caller's variables. An exec undoes this for the child.
	 */
	prctl(PR_SET_DUMPABLE, 0);
	pid_t child = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0 ? -1 : fork();
	if (child < 0)
		return fail_errno(err, NO_CURE, "cannot start a process");
	if (child == 0)
		become_program(keeper, ends[1]);
	close(ends[1]);
	/* The broker acts for the program, and so must have no more rights. */
	drop_privileges();
	struct outcome outcome = { .text = "the confined process died" };
	transfer(ends[0], &outcome, &broker->listener, false);
	close(ends[0]);
	broker->verdicts = outcome.verdicts;
	return outcome.is_confined ? child : fail(err, NO_CURE, "%s", outcome.text);
}
