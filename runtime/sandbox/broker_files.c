#include "runtime/sandbox/broker_files.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_path(const struct broker_call *call, uint64_t address, char path[PATH_MAX])
{
	ssize_t size = pread(call->memory, path, PATH_MAX, (off_t)address);
	return size > 0 && memchr(path, '\0', (size_t)size);
}

/* Opens a path of the form /proc/.../task/ID/comm. The kernel may continue any other call: Landlock
 * checks it, whatever the path is by then. */
static int64_t open_thread_name(const struct broker_call *call)
{
	char path[PATH_MAX];
	if (!read_path(call, call->arguments[1], path) || !text_after(path, "/proc/"))
		return BROKER_CONTINUE;
	const char *task = strstr(path, "/task/");
	if (!task || !text_ends_with(task, "/comm"))
		return BROKER_CONTINUE;
	/* Only the id is taken from the path, and it exists here only for a thread of the caller's.
	 */
	unsigned long id = strtoul(task + strlen("/task/"), NULL, 10);
	cleanup_free char *checked = xformat("/proc/%d/task/%lu/comm", call->thread, id);
	cleanup_fd int fd = open(checked, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	return broker_call_give_fd(call, fd, call->arguments[2] & O_CLOEXEC);
}

/* Like broker_target_open, but only for what the program may write. Address 0 means `dir_fd`. */
static int open_writable(struct broker_target *target, const struct broker_call *call, int dir_fd,
			 uint64_t path_address, int flags)
{
	char path[PATH_MAX] = "";
	if (path_address && !read_path(call, path_address, path))
		return -EFAULT;
	int result = broker_target_open(target, call, dir_fd, path, flags);
	if (result < 0)
		return result;
	const struct confinement *confinement = call->broker->confinement;
	if (broker_target_is_private(target, confinement))
		return 0;
	const struct view_entry *entry = view_find(confinement->view, target->real);
	if (entry && entry->access == ACCESS_WRITE)
		return 0;
	return -EPERM;
}

static int change_mode(const struct broker_call *call, int dir_fd, uint64_t path_address,
		       uint64_t mode)
{
	cleanup(broker_target_close) struct broker_target target = { .fd = -1 };
	int result = open_writable(&target, call, dir_fd, path_address, 0);
	if (result < 0)
		return result;
	/* Never set-id: such a file would outlive the sandbox. */
	if (chmod(target.handle, (mode_t)mode & 01777) < 0)
		return -errno;
	return 0;
}

/* Reads the two timespecs of utimensat, whose fields have 4 or 8 bytes, little-endian. */
static bool read_times(const struct broker_call *call, uint64_t address, struct timespec times[2])
{
	size_t width = call->operation == OPERATION_UTIMENSAT_32 ? 4 : 8;
	for (size_t i = 0; i < 2; i++, address += 2 * width) {
		int64_t seconds = 0;
		/* Only 4 bytes: a 32-bit program with 64-bit times has padding in the others. */
		int32_t nanoseconds = 0;
		if (read_exactly(call->memory, &seconds, width, address) < 0 ||
		    read_exactly(call->memory, &nanoseconds, 4, address + width) < 0)
			return false;
		times[i] = (struct timespec){ .tv_sec = seconds, .tv_nsec = nanoseconds };
	}
	return true;
}

static int change_times(const struct broker_call *call, int dir_fd, uint64_t path_address,
			uint64_t times_address, uint64_t at_flags)
{
	struct timespec times[] = { { .tv_nsec = UTIME_NOW }, { .tv_nsec = UTIME_NOW } };
	if (times_address && !read_times(call, times_address, times))
		return -EFAULT;
	int flags = (at_flags & AT_SYMLINK_NOFOLLOW) ? O_NOFOLLOW : 0;
	cleanup(broker_target_close) struct broker_target target = { .fd = -1 };
	int result = open_writable(&target, call, dir_fd, path_address, flags);
	if (result < 0)
		return result;
	if (utimensat(AT_FDCWD, target.handle, times, 0) < 0)
		return -errno;
	return 0;
}

int64_t broker_perform_on_file(const struct broker_call *call)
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
	case OPERATION_UTIMENSAT:
	case OPERATION_UTIMENSAT_32:
		return change_times(call, (int)arguments[0], arguments[1], arguments[2],
				    arguments[3]);
	default:
		return -EPERM;
	}
}
