/* system and popen, with the bundle's shell. The libc's own start /bin/sh out of our sight. */
#define WRAPPER_GROUP "shell"
#include "runtime/redirect/exec.h"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/lock.h"
#include "runtime/redirect/registry.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/wrapper.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL "/bin/sh"

enum { SHELL_FAILED = 127 << 8 };

static int lock;

static bool shell_is_packed(void)
{
	struct path_request request = request_to(USE_RUNS, SHELL);
	SERVE(&request);
	return request.is_in_tree;
}

static int spawn_shell(const char *command, const posix_spawn_file_actions_t *actions,
		       const posix_spawnattr_t *attributes, pid_t *child)
{
	const char *arguments[] = { "sh", "-c", command, NULL };
	return exec_spawn(child, SHELL, actions, attributes, (char *const *)arguments);
}

static int wait_for(pid_t child)
{
	int status;
	long result;
	do
		result = kernel_call(SYS_wait4, child, &status, 0, NULL);
	while (result == -EINTR);
	if (result >= 0)
		return status;
	errno = (int)-result;
	return -1;
}

/* As POSIX asks, the keyboard's signals go to the command alone. Calls may overlap, so the first
 * saves the program's handlers and the last puts them back. */
static struct {
	unsigned calls;
	struct sigaction interrupt, quit;
} keyboard;

/* Gives the signals that the command must not ignore. */
static void ignore_keyboard(sigset_t *restored)
{
	lock_take(&lock);
	if (keyboard.calls++ == 0) {
		const struct sigaction ignore = { .sa_handler = SIG_IGN };
		LIBC(sigaction)(SIGINT, &ignore, &keyboard.interrupt);
		LIBC(sigaction)(SIGQUIT, &ignore, &keyboard.quit);
	}
	if (keyboard.interrupt.sa_handler != SIG_IGN)
		LIBC(sigaddset)(restored, SIGINT);
	if (keyboard.quit.sa_handler != SIG_IGN)
		LIBC(sigaddset)(restored, SIGQUIT);
	lock_release(&lock);
}

static void restore_keyboard(void)
{
	lock_take(&lock);
	if (--keyboard.calls == 0) {
		LIBC(sigaction)(SIGINT, &keyboard.interrupt, NULL);
		LIBC(sigaction)(SIGQUIT, &keyboard.quit, NULL);
	}
	lock_release(&lock);
}

static void end_cancelled_command(void *child)
{
	kernel_call(SYS_kill, *(pid_t *)child, SIGKILL);
	wait_for(*(pid_t *)child);
	restore_keyboard();
}

/* A thread can be cancelled in system. glibc and musl share these functions for cleaning up then;
 * a glibc that lacks them has no threads. */
static int wait_cancellably(pid_t child)
{
	word cleanup[4];
	NEXT_AS(void (*)(void *, void (*)(void *), void *), "_pthread_cleanup_push", NULL)
	(cleanup, end_cancelled_command, &child);
	int status;
	pid_t ended;
	do
		ended = LIBC(waitpid)(child, &status, 0);
	while (ended < 0 && errno == EINTR);
	int saved = errno;
	NEXT_AS(void (*)(void *, int), "_pthread_cleanup_pop", NULL)(cleanup, false);
	errno = saved;
	return ended < 0 ? -1 : status;
}

EXPORT(int, system, const char *command)
{
	if (!shell_is_packed())
		return NEXT(system)(command);
	if (!command)
		return 1;

	sigset_t blocked = { 0 }, restored = { 0 }, callers_mask;
	ignore_keyboard(&restored);
	LIBC(sigaddset)(&blocked, SIGCHLD);
	LIBC(sigprocmask)(SIG_BLOCK, &blocked, &callers_mask);

	posix_spawnattr_t attributes;
	LIBC(posix_spawnattr_init)(&attributes);
	LIBC(posix_spawnattr_setsigmask)(&attributes, &callers_mask);
	LIBC(posix_spawnattr_setsigdefault)(&attributes, &restored);
	LIBC(posix_spawnattr_setflags)(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	pid_t child;
	int error = spawn_shell(command, NULL, &attributes, &child);
	LIBC(posix_spawnattr_destroy)(&attributes);
	int status = error ? SHELL_FAILED : wait_cancellably(child);

	restore_keyboard();
	LIBC(sigprocmask)(SIG_SETMASK, &callers_mask, NULL);
	if (error)
		errno = error;
	return status;
}

struct command_stream {
	struct record record; /* by the stream */
	pid_t child;
	int fd;
};

/* Changed only under the lock. */
static struct record *command_streams;

static int spawn_with_pipe(const char *command, int end, int target, pid_t *child)
{
	posix_spawn_file_actions_t actions;
	LIBC(posix_spawn_file_actions_init)(&actions);
	/* A command must not hold an earlier command's pipe open, nor our end of its own. */
	for (const struct record *record = command_streams; record; record = record->next)
		if (record->key)
			LIBC(posix_spawn_file_actions_addclose)
	(&actions, ((const struct command_stream *)record)->fd);
	if (end == target)
		kernel_call(SYS_fcntl, end, F_SETFD, 0L);
	else
		LIBC(posix_spawn_file_actions_adddup2)(&actions, end, target);
	int error = spawn_shell(command, &actions, NULL, child);
	LIBC(posix_spawn_file_actions_destroy)(&actions);
	return error;
}

/* Returns an error number. */
static int start_command(const char *command, FILE *stream, int our_end, int its_end, int target)
{
	lock_take(&lock);
	struct command_stream *entry = registry_add(&command_streams, stream, sizeof *entry);
	int error = ENOMEM;
	if (entry) {
		entry->fd = our_end;
		error = spawn_with_pipe(command, its_end, target, &entry->child);
		if (error)
			registry_remove(&entry->record);
	}
	lock_release(&lock);
	return error;
}

static FILE *open_command(const char *command, const char *mode)
{
	int ends[2];
	/* glibc before 2.9 has no pipe2. */
	long failure = kernel_call(SYS_pipe2, ends, O_CLOEXEC);
	if (failure) {
		errno = (int)-failure;
		return NULL;
	}
	bool we_write = strchr(mode, 'w');
	int our_end = ends[we_write ? 1 : 0], its_end = ends[we_write ? 0 : 1];
	FILE *stream = LIBC(fdopen)(our_end, we_write ? "w" : "r");
	int error = errno;
	if (stream)
		error = start_command(command, stream, our_end, its_end,
				      we_write ? STDIN_FILENO : STDOUT_FILENO);
	kernel_close(its_end);
	if (stream && !error) {
		if (!strchr(mode, 'e'))
			kernel_call(SYS_fcntl, our_end, F_SETFD, 0L);
		return stream;
	}
	if (stream)
		LIBC(fclose)(stream);
	else
		kernel_close(our_end);
	errno = error;
	return NULL;
}

typedef FILE *opener(const char *command, const char *mode);

static FILE *serve_popen(opener *next, const char *command, const char *mode)
{
	/* The libc refuses a bad mode before it starts anything. */
	bool is_valid = !mode[strspn(mode, "rwe")] && !strchr(mode, 'r') != !strchr(mode, 'w');
	return is_valid && shell_is_packed() ? open_command(command, mode) : next(command, mode);
}

typedef int closer(FILE *stream);

static int close_stream(closer *next, FILE *stream, bool waits)
{
	struct command_stream *entry = registry_find(&command_streams, stream);
	if (!entry)
		return next(stream);
	pid_t child = entry->child;
	lock_take(&lock);
	/* From here on, no list of streams to close has it. */
	kernel_call(SYS_fcntl, entry->fd, F_SETFD, (long)FD_CLOEXEC);
	registry_remove(&entry->record);
	lock_release(&lock);
	int result = LIBC(fclose)(stream);
	return waits ? wait_for(child) : result;
}

#define DEFINE_POPEN(id, name, version, ...)                                         \
	WRAPPER(FILE *, id, const char *command, const char *mode)                   \
	{                                                                            \
		return serve_popen(NEXT_AS(opener *, name, version), command, mode); \
	}
#define DEFINE_CLOSE(id, name, version, waits)                                        \
	WRAPPER(int, id, FILE *stream)                                                \
	{                                                                             \
		return close_stream(NEXT_AS(closer *, name, version), stream, waits); \
	}

/* clang-format off */
I386_VERSION("2.1", DEFINE_POPEN, popen, )
I386_VERSION("2.1", DEFINE_POPEN, _IO_popen, )
I386_VERSION("2.1", DEFINE_CLOSE, pclose, true)
/* glibc's fclose is its pclose. */
I386_VERSION("2.1", DEFINE_CLOSE, fclose, libc_is_glibc())
/* clang-format on */
