#include "runtime/sandbox/processes.h"

#include "common/base/files.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Null if the process is gone. */
static char *read_status(int64_t id)
{
	enum { ROOM_FOR_MANY_GROUPS = 16384 };
	cleanup_free char *path = xformat("/proc/%lld/status", (long long)id);
	return read_text_at(AT_FDCWD, path, ROOM_FOR_MANY_GROUPS);
}

/* 0 if it is missing. `key` starts with a newline. The kernel escapes those in a process's name, so
 * a name cannot forge a field. */
static uint64_t number_in(const char *status, const char *key, int base)
{
	const char *field = status ? strstr(status, key) : NULL;
	if (!field)
		return 0;
	return strtoull(field + strlen(key), NULL, base);
}

static pid_t status_field(int64_t id, const char *key)
{
	cleanup_free char *status = read_status(id);
	return (pid_t)number_in(status, key, 10);
}

static pid_t parent_of(int64_t id)
{
	return status_field(id, "\nPPid:");
}

bool process_is_descendant(int64_t id)
{
	while (id > 1) {
		id = parent_of(id);
		if (id == getpid())
			return true;
	}
	return false;
}

pid_t process_of_thread(pid_t thread)
{
	return status_field(thread, "\nTgid:");
}

enum pending_signal process_pending_signal(pid_t thread)
{
	cleanup_free char *status = read_status(thread);
	uint64_t unblocked = ~number_in(status, "\nSigBlk:", 16);
	if (number_in(status, "\nSigPnd:", 16) & unblocked)
		return PENDING_FOR_THREAD;
	if (!(number_in(status, "\nShdPnd:", 16) & unblocked))
		return PENDING_NONE;
	return number_in(status, "\nThreads:", 10) == 1 ? PENDING_FOR_THREAD : PENDING_FOR_PROCESS;
}

bool process_catches_signal(pid_t thread, int signal)
{
	cleanup_free char *status = read_status(thread);
	return (number_in(status, "\nSigCgt:", 16) >> (signal - 1)) & 1;
}

void processes_kill_namespace(void)
{
	/* Should this fail, the kernel kills them when init exits. */
	if (kill(-1, SIGKILL) < 0)
		return;
	while (waitpid(-1, NULL, __WALL) > 0)
		continue;
}

/* Fails unless it has killed at least one. */
static int kill_children(struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder("/proc", &pool, &names) < 0)
		return fail_errno(err, NO_CURE, "cannot list the program's children in /proc");
	size_t killed = 0;
	vector_each (name, &names) {
		pid_t id = (pid_t)strtol(*name, NULL, 10);
		if (id > 0 && parent_of(id) == getpid() && kill(id, SIGKILL) == 0)
			killed++;
	}
	if (killed == 0)
		return fail(err, NO_CURE, "cannot kill the program's children");
	return 0;
}

int processes_kill_descendants(struct error *err)
{
	/* Only children are killed: until they are reaped, their ids cannot pass to processes
	 * outside. Their own children then become init's, and are killed in the next round. */
	for (;;) {
		pid_t reaped = waitpid(-1, NULL, WNOHANG | __WALL);
		if (reaped == 0) {
			if (kill_children(err) < 0)
				return -1;
			reaped = waitpid(-1, NULL, __WALL);
		}
		if (reaped < 0 && errno == ECHILD)
			return 0;
		if (reaped < 0)
			return fail_errno(err, NO_CURE, "cannot wait for the program's children");
	}
}
