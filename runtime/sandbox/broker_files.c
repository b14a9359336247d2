/* Modes and times, which Landlock leaves open everywhere: they change only where writing may.
 * And the names of threads, which it cannot open to the program alone. */
#include "runtime/sandbox/broker.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_path(const struct brokered *call, uint64_t address, char path[PATH_MAX])
{
	ssize_t size = pread(call->memory, path, PATH_MAX, (off_t)address);
	return size > 0 && memchr(path, '\0', (size_t)size);
}

/* Any other file is left to Landlock. */
static int64_t open_thread_name(const struct brokered *call)
{
	char path[PATH_MAX];
	const char *task = read_path(call, call->arguments[1], path) && text_after(path, "/proc/") ?
				   strstr(path, "/task/") :
				   NULL;
	if (!task || !text_ends_with(task, "/comm"))
		return BROKER_CONTINUE;
	cleanup_free char *own = xformat("/proc/%d/task/%lu/comm", call->thread,
					 strtoul(task + strlen("/task/"), NULL, 10));
	int fd = open(own, O_WRONLY | O_CLOEXEC);
	return fd < 0 ? -errno : broker_hand_over(call, fd, call->arguments[2] & O_CLOEXEC);
}

static int open_writable(const struct brokered *call, int folder, uint64_t path_address, int flags)
{
	char path[PATH_MAX] = "";
	if (path_address && !read_path(call, path_address, path))
		return -EFAULT;
	cleanup_free char *real = NULL;
	cleanup_fd int fd = broker_open(call, folder, path, flags, &real);
	if (fd < 0)
		return fd;
	const struct opening *opening = view_find(call->broker->confinement->view, real);
	return broker_is_own(call, real) || (opening && opening->access == ACCESS_WRITE) ?
		       steal_fd(&fd) :
		       -EPERM;
}

static int64_t change_mode(const struct brokered *call, int folder, uint64_t path_address,
			   uint64_t mode)
{
	cleanup_fd int fd = open_writable(call, folder, path_address, 0);
	cleanup_free char *link = xformat("/proc/self/fd/%d", fd);
	return fd < 0 ? fd : chmod(link, (mode_t)mode & 01777) < 0 ? -errno : 0;
}

static int64_t change_times(const struct brokered *call)
{
	const uint64_t *arguments = call->arguments;
	size_t width = call->operation == OPERATION_UTIMENSAT_32 ? 4 : 8;
	int64_t fields[4] = { 0 };
	for (size_t i = 0; arguments[2] && i < COUNT(fields); i++)
		if (read_exactly(call->memory, &fields[i], width, arguments[2] + i * width) < 0)
			return -EFAULT;
	/* A 32-bit caller leaves rubbish above its nanoseconds. */
	const struct timespec times[] = { { fields[0], (int32_t)fields[1] },
					  { fields[2], (int32_t)fields[3] } };
	cleanup_fd int fd = open_writable(call, (int)arguments[0], arguments[1],
					  (arguments[3] & AT_SYMLINK_NOFOLLOW) ? O_NOFOLLOW : 0);
	cleanup_free char *link = xformat("/proc/self/fd/%d", fd);
	return fd < 0							     ? fd :
	       utimensat(AT_FDCWD, link, arguments[2] ? times : NULL, 0) < 0 ? -errno :
									       0;
}

int64_t broker_use_file(const struct brokered *call)
{
	const uint64_t *arguments = call->arguments;
	switch (call->operation) {
	case OPERATION_OPENAT:
		return open_thread_name(call);
	case OPERATION_CHMOD:
		return change_mode(call, AT_FDCWD, arguments[0], arguments[1]);
	case OPERATION_FCHMOD:
		return change_mode(call, (int)arguments[0], 0, arguments[1]);
	case OPERATION_FCHMODAT:
		return change_mode(call, (int)arguments[0], arguments[1], arguments[2]);
	default:
		return change_times(call);
	}
}
