#include "runtime/sandbox/broker_call.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

int broker_control(const struct broker *broker, unsigned long request, void *argument)
{
	/* musl's ioctl takes an int, which these requests overflow. */
	return (int)syscall(SYS_ioctl, broker->listener, request, argument);
}

int broker_call_open_memory(struct broker_call *call)
{
	cleanup_free char *path = xformat("/proc/%d/mem", call->thread);
	call->memory = open(path, O_RDONLY | O_CLOEXEC);
	if (call->memory < 0)
		return -1;
	/* If the thread has died, its id may have passed to a process outside before the open. */
	return broker_control(call->broker, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id);
}

int broker_call_answer(const struct broker_call *call, int64_t result, struct error *err)
{
	struct seccomp_notif_resp answer = { .id = call->id };
	if (result == BROKER_CONTINUE)
		answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else if (result < 0)
		answer.error = (int32_t)result;
	else
		answer.val = result;
	while (broker_control(call->broker, SECCOMP_IOCTL_NOTIF_SEND, &answer) < 0) {
		/* A signal has interrupted the call, so no one waits for the answer. */
		if (errno == ENOENT)
			break;
		if (errno != EINTR)
			return fail_errno(err, NO_CURE, "cannot answer a brokered call");
	}
	return 0;
}

int broker_call_give_fd(const struct broker_call *call, int fd, bool closes_on_exec)
{
	struct seccomp_notif_addfd request = {
		.id = call->id,
		.srcfd = (uint32_t)fd,
		.newfd_flags = closes_on_exec ? O_CLOEXEC : 0,
	};
	int number = broker_control(call->broker, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
	return number < 0 ? -errno : number;
}

/* The broker has the thread's root, but another working folder, other descriptors and another
 * /proc/self. */
static char *path_for_broker(pid_t thread, int dir_fd, const char *path)
{
	const char *in_own_proc = text_after(path, "/proc/self/");
	if (in_own_proc)
		return xformat("/proc/%d/%s", thread, in_own_proc);
	if (path[0] == '/')
		return xstrdup(path);
	if (dir_fd == AT_FDCWD)
		return xformat("/proc/%d/cwd/%s", thread, path);
	if (path[0] == '\0')
		return xformat("/proc/%d/fd/%d", thread, dir_fd);
	return xformat("/proc/%d/fd/%d/%s", thread, dir_fd, path);
}

int broker_target_open(struct broker_target *target, const struct broker_call *call, int dir_fd,
		       const char *path, int flags)
{
	cleanup_free char *translated = path_for_broker(call->thread, dir_fd, path);
	/* A descriptor is named by a link in /proc, which must be followed. */
	if (path[0] == '\0')
		flags &= ~O_NOFOLLOW;
	*target = (struct broker_target){ .fd = open(translated, O_PATH | O_CLOEXEC | flags) };
	if (target->fd < 0)
		return -errno;
	snprintf(target->handle, sizeof target->handle, "/proc/self/fd/%d", target->fd);
	target->real = read_link_at(AT_FDCWD, target->handle);
	return target->real ? 0 : -errno;
}

void broker_target_close(struct broker_target *target)
{
	close_indirect(&target->fd);
	free_indirect(&target->real);
}

bool broker_target_is_private(const struct broker_target *target,
			      const struct confinement *confinement)
{
	if (!confinement->has_namespaces)
		return path_under(target->real, confinement->home) ||
		       path_under(target->real, confinement->temporary);
	/* The private folders are on the root's own tmpfs. The path proves nothing here: through
	 * /proc/thread-self/fd, the program can lead the broker to a host folder that init holds
	 * open, and the host's /tmp/x then reads like the private /tmp/x. */
	struct stat root, status;
	return stat("/", &root) == 0 && fstat(target->fd, &status) == 0 &&
	       status.st_dev == root.st_dev;
}
