#include "runtime/sandbox/processes.h"

#include "common/base/files.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* 0 if the process is gone. The kernel escapes a newline in its name. */
static pid_t status_field(int64_t number, const char *key)
{
	cleanup_free char *path = xformat("/proc/%lld/status", (long long)number);
	cleanup_free char *text = read_text_at(AT_FDCWD, path, 512);
	const char *field = text ? strstr(text, key) : NULL;
	return field ? (pid_t)strtol(field + strlen(key), NULL, 10) : 0;
}

bool process_is_descendant(int64_t number)
{
	while (number > 1)
		if ((number = status_field(number, "\nPPid:")) == getpid())
			return true;
	return false;
}

pid_t process_of_thread(pid_t thread)
{
	return status_field(thread, "\nTgid:");
}

void processes_kill_descendants(void)
{
	/* Only children are killed, as their numbers cannot go to strangers. Theirs come next. */
	for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;) {
		cleanup(pool_free) struct pool pool = { 0 };
		cleanup_vector string_list names = { 0 };
		if (ended == 0)
			list_folder("/proc", &pool, &names);
		vector_each (name, &names) {
			long number = strtol(*name, NULL, 10);
			if (number > 0 && status_field(number, "\nPPid:") == getpid())
				kill((pid_t)number, SIGKILL);
		}
	}
}
