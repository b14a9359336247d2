#include "runtime/sandbox/broker.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "runtime/sandbox/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <sys/syscall.h>
#include <unistd.h>

enum brokerage broker_ability(void)
{
	uint32_t action = SECCOMP_RET_USER_NOTIF;
	if (syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) < 0)
		return BROKER_NOTHING;
	/* Containers forbid this call; elsewhere it complains of the descriptor. */
	return syscall(SYS_pidfd_getfd, -1, 0, 0) < 0 && errno == EBADF ? BROKER_CONNECTIONS :
									  BROKER_CALLS;
}

int broker_hand_over(const struct brokered *call, int fd, bool closes_on_exec)
{
	cleanup_fd int own = fd;
	struct seccomp_notif_addfd gift = { .id = call->id,
					    .srcfd = (uint32_t)own,
					    .newfd_flags = closes_on_exec ? O_CLOEXEC : 0 };
	long number = syscall(SYS_ioctl, call->broker->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
	return number < 0 ? -errno : (int)number;
}

int broker_open(const struct brokered *call, int folder, const char *path, int flags, char **real)
{
	const char *own = text_after(path, "/proc/self/");
	cleanup_free char *full = own		 ? xformat("/proc/%d/%s", call->thread, own) :
				  path[0] == '/' ? xstrdup(path) :
				  folder == AT_FDCWD ?
						   xformat("/proc/%d/cwd/%s", call->thread, path) :
						   xformat("/proc/%d/fd/%d%s%s", call->thread,
							   folder, *path ? "/" : "", path);
	cleanup_fd int fd = open(full, O_PATH | O_CLOEXEC | (*path ? flags : 0));
	cleanup_free char *link = xformat("/proc/self/fd/%d", fd);
	return fd < 0 || !(*real = read_link_at(AT_FDCWD, link)) ? -errno : steal_fd(&fd);
}

bool broker_is_own(const struct brokered *call, const char *real)
{
	const struct confinement *confinement = call->broker->confinement;
	if (confinement->has_namespaces)
		return !view_find(confinement->view, real);
	return path_under(real, confinement->home) || path_under(real, confinement->temporary);
}

static int64_t judge_target(uint64_t argument)
{
	/* A group that the program has made bears the number of one of its processes. */
	int64_t target = (int32_t)argument;
	return process_is_descendant(target < 0 ? -target : target) ? BROKER_CONTINUE : -EPERM;
}

static int64_t perform(struct brokered *call)
{
	if (call->operation <= OPERATION_TARGET_SECOND)
		return judge_target(call->arguments[call->operation == OPERATION_TARGET_SECOND]);
	cleanup_free char *path = xformat("/proc/%d/mem", call->thread);
	cleanup_fd int memory = call->memory = open(path, O_RDONLY | O_CLOEXEC);
	/* The number may have gone to another process since. */
	if (memory < 0 ||
	    syscall(SYS_ioctl, call->broker->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) < 0)
		return -EPERM;
	return call->operation >= OPERATION_SOCKET ? broker_use_socket(call) :
						     broker_use_file(call);
}

void broker_answer(const struct brokered *call, int64_t result)
{
	struct seccomp_notif_resp answer = { .id = call->id };
	if (result == BROKER_CONTINUE)
		answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else if (result < 0)
		answer.error = (int32_t)result;
	else
		answer.val = result;
	if (result != BROKER_LATER)
		syscall(SYS_ioctl, call->broker->listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

void broker_serve(const struct broker *broker)
{
	struct seccomp_notif notice = { 0 };
	if (syscall(SYS_ioctl, broker->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) < 0)
		return;
	const struct brokered_call *known = brokered_calls;
	while (known->architecture &&
	       (known->architecture != notice.data.arch || known->number != notice.data.nr))
		known++;
	struct brokered call = { broker, known->operation, notice.id, (pid_t)notice.pid,
				 .memory = -1 };
	for (size_t i = 0; i < COUNT(call.arguments); i++)
		call.arguments[i] = notice.data.args[i] &
				    (notice.data.arch == AUDIT_ARCH_I386 ? UINT32_MAX : UINT64_MAX);
	broker_answer(&call, known->architecture ? perform(&call) : -EPERM);
}
