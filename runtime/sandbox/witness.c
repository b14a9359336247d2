#include "runtime/sandbox/witness.h"

#include "runtime/sandbox/channel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct question {
	int signal;
	pid_t sender;
};

/* pkill and killall signal each process of a name. The witness must not be one of them, or the
 * supervisor would take that for a signal to the group. */
static void hide_name(void)
{
	prctl(PR_SET_NAME, "witness");
	cleanup_fd int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
	char chunk[4096];
	size_t length = 0;
	for (ssize_t size; fd >= 0 && (size = read(fd, chunk, sizeof chunk)) > 0;)
		length += (size_t)size;
	/* It points to argv[0], and the other arguments follow that. */
	memset(program_invocation_name, 0, length);
}

static _Noreturn void answer_questions(int channel)
{
	struct question question;
	while (recv(channel, &question, sizeof question, 0) == sizeof question) {
		sigset_t only;
		sigemptyset(&only);
		sigaddset(&only, question.signal);
		siginfo_t info;
		bool has_had = sigtimedwait(&only, &info, &(struct timespec){ 0 }) > 0 &&
			       info.si_pid == question.sender;
		send(channel, &has_had, sizeof has_had, MSG_NOSIGNAL);
	}
	_exit(EXIT_SUCCESS);
}

int witness_start(struct witness *witness, int inits_channel, struct error *err)
{
	cleanup_fd int childs_end = -1;
	if (channel_open(&witness->channel, &childs_end, err) < 0)
		return -1;
	witness->pid = fork();
	if (witness->pid < 0)
		return fail_errno(err, NO_CURE, "cannot start a process");
	if (witness->pid > 0)
		return 0;
	close(witness->channel);
	close(inits_channel);
	for (int stream = 0; stream <= STDERR_FILENO; stream++)
		close(stream);
	hide_name();
	answer_questions(childs_end);
}

bool witness_has_had(const struct witness *witness, const struct signalfd_siginfo *signal)
{
	const struct question question = { .signal = (int)signal->ssi_signo,
					   .sender = (pid_t)signal->ssi_pid };
	if (send(witness->channel, &question, sizeof question, MSG_NOSIGNAL) < 0)
		return false;
	/* It stays stopped if the group was stopped, and only the supervisor continued. */
	enum { PATIENCE_MS = 50 };
	struct pollfd answer = { .fd = witness->channel, .events = POLLIN };
	while (poll(&answer, 1, PATIENCE_MS) == 0) {
		siginfo_t stop = { 0 };
		waitid(P_PID, (id_t)witness->pid, &stop, WSTOPPED | WNOHANG);
		if (stop.si_pid)
			kill(witness->pid, SIGCONT);
	}
	bool has_had = false;
	recv(witness->channel, &has_had, sizeof has_had, 0);
	return has_had;
}

void witness_stop(struct witness *witness)
{
	close_indirect(&witness->channel);
	if (witness->pid > 0 && kill(witness->pid, SIGKILL) == 0)
		waitpid(witness->pid, NULL, 0);
}
