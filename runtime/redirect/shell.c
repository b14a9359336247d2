/* system and popen, with the bundle's shell. The libc's own start /bin/sh out of our sight. */
#include "runtime/redirect/redirect.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL "/bin/sh"

enum { MAX_STREAMS = 1024, SHELL_FAILED = 127 << 8 };

/* A stream's place is taken by setting `child`. */
static struct {
	FILE *stream;
	pid_t child;
	int fd;
} streams[MAX_STREAMS];

static const char *packed_shell(char buffer[PATH_MAX])
{
	const char *path = redirect_path(SHELL, TO_RUN, buffer);
	return path == buffer ? path : NULL;
}

static int spawn_shell(const char *shell, const char *command,
		       const posix_spawn_file_actions_t *actions,
		       const posix_spawnattr_t *attributes, pid_t *child)
{
	const char *arguments[] = { "sh", "-c", command, NULL };
	return LIBC(posix_spawn)(child, shell, actions, attributes, (char *const *)arguments,
				 environ);
}

static int wait_for(pid_t child)
{
	int status;
	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			return -1;
	return status;
}

EXPORT(int, system, const char *command)
{
	char buffer[PATH_MAX];
	const char *shell = packed_shell(buffer);
	if (!shell)
		return NEXT(system)(command);
	if (!command)
		return 1;

	/* As POSIX asks: the keyboard's signals go to the command alone. */
	struct sigaction ignore = { .sa_handler = SIG_IGN }, interrupt, quit;
	sigset_t blocked, callers_mask, restored;
	sigaction(SIGINT, &ignore, &interrupt);
	sigaction(SIGQUIT, &ignore, &quit);
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGCHLD);
	sigprocmask(SIG_BLOCK, &blocked, &callers_mask);
	sigemptyset(&restored);
	if (interrupt.sa_handler != SIG_IGN)
		sigaddset(&restored, SIGINT);
	if (quit.sa_handler != SIG_IGN)
		sigaddset(&restored, SIGQUIT);

	posix_spawnattr_t attributes;
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &callers_mask);
	posix_spawnattr_setsigdefault(&attributes, &restored);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	pid_t child;
	int status = spawn_shell(shell, command, NULL, &attributes, &child) ? SHELL_FAILED :
									      wait_for(child);
	posix_spawnattr_destroy(&attributes);

	sigaction(SIGINT, &interrupt, NULL);
	sigaction(SIGQUIT, &quit, NULL);
	sigprocmask(SIG_SETMASK, &callers_mask, NULL);
	return status;
}

static int spawn_with_pipe(const char *shell, const char *command, int end, int target,
			   pid_t *child)
{
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	/* A command must not hold an earlier command's pipe open. */
	for (size_t i = 0; i < MAX_STREAMS; i++)
		if (__atomic_load_n(&streams[i].stream, __ATOMIC_ACQUIRE))
			posix_spawn_file_actions_addclose(&actions, streams[i].fd);
	if (end == target)
		fcntl(end, F_SETFD, 0);
	else
		posix_spawn_file_actions_adddup2(&actions, end, target);
	int failure = spawn_shell(shell, command, &actions, NULL, child);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

EXPORT(FILE *, popen, const char *command, const char *mode)
{
	char buffer[PATH_MAX];
	const char *shell = packed_shell(buffer);
	if (!shell || (mode[0] != 'r' && mode[0] != 'w'))
		return NEXT(popen)(command, mode);

	size_t place = 0;
	while (place < MAX_STREAMS && !__sync_bool_compare_and_swap(&streams[place].child, 0, -1))
		place++;
	if (place == MAX_STREAMS)
		return errno = EMFILE, NULL;
	int ends[2], ours = mode[0] == 'w';
	if (pipe2(ends, O_CLOEXEC) < 0)
		return streams[place].child = 0, NULL;

	FILE *stream = LIBC(fdopen)(ends[ours], ours ? "w" : "r");
	pid_t child;
	int failure = stream ? spawn_with_pipe(shell, command, ends[!ours], !ours, &child) : errno;
	close(ends[!ours]);
	if (failure || !stream) {
		stream ? LIBC(fclose)(stream) : close(ends[ours]);
		streams[place].child = 0;
		return errno = failure, NULL;
	}
	streams[place].child = child;
	streams[place].fd = ends[ours];
	__atomic_store_n(&streams[place].stream, stream, __ATOMIC_RELEASE);
	if (!strchr(mode, 'e'))
		fcntl(ends[ours], F_SETFD, 0);
	return stream;
}

EXPORT(int, pclose, FILE *stream)
{
	for (size_t i = 0; i < MAX_STREAMS; i++) {
		if (streams[i].stream != stream)
			continue;
		pid_t child = streams[i].child;
		streams[i].stream = NULL;
		__atomic_store_n(&streams[i].child, 0, __ATOMIC_RELEASE);
		LIBC(fclose)(stream);
		return wait_for(child);
	}
	return NEXT(pclose)(stream);
}
