#include "runtime/sandbox/broker_call.h"

#include "common/base/files.h"
#include "runtime/sandbox/channel.h"
#include "runtime/sandbox/processes.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

int broker_control(const struct broker *broker, unsigned long request, void *argument)
{
	/* musl's ioctl takes an int, which these requests overflow. */
	return (int)syscall(SYS_ioctl, broker->listener, request, argument);
}

bool broker_is_awaited(const struct broker *broker, uint64_t id)
{
	/* The request's first number, which later kernels know too. */
	const unsigned long is_valid = _IOR(SECCOMP_IOC_MAGIC, 2, uint64_t);
	return broker_control(broker, is_valid, &id) == 0;
}

int broker_answer(const struct broker *broker, uint64_t id, int64_t result, struct error *err)
{
	struct seccomp_notif_resp answer = { .id = id };
	if (result == BROKER_CONTINUE)
		answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else if (result < 0)
		answer.error = (int32_t)result;
	else
		answer.val = result;
	while (broker_control(broker, SECCOMP_IOCTL_NOTIF_SEND, &answer) < 0) {
		/* A signal has interrupted the call, so no one waits for the answer. */
		if (errno == ENOENT)
			break;
		if (errno != EINTR)
			return fail_errno(err, NO_CURE, "cannot answer a brokered call");
	}
	return 0;
}

void broker_note(const struct broker *broker, enum note_kind kind, const char *subject)
{
	if (broker->confinement->explains)
		channel_send_note(broker->channel, kind, subject);
}

bool broker_call_open(struct broker_call *call, struct broker *broker,
		      const struct seccomp_notif *notification)
{
	static const uint64_t zeros[COUNT(call->arguments)];
	const struct seccomp_data *data = &notification->data;
	const struct brokered_call *known = brokered_calls;
	while (known->architecture &&
	       (known->architecture != data->arch || known->number != data->nr))
		known++;
	*call = (struct broker_call){
		.broker = broker,
		.known = known,
		.id = notification->id,
		.thread = (pid_t)notification->pid,
		.values = zeros,
		.memory = -1,
	};
	for (size_t i = 0; i < COUNT(call->arguments); i++) {
		call->arguments[i] = data->args[i];
		/* The kernel ignores the upper half of a 32-bit call's registers. */
		if (broker_call_is_32_bit(call))
			call->arguments[i] &= UINT32_MAX;
		if (known->signature[i] == ARGUMENT_VALUES)
			call->values = &call->arguments[i];
	}
	return known->architecture != 0;
}

void broker_call_close(struct broker_call *call)
{
	close_indirect(&call->memory);
}

bool broker_call_is_32_bit(const struct broker_call *call)
{
	return call->known->architecture == AUDIT_ARCH_I386;
}

static int open_memory(struct broker_call *call)
{
	if (call->memory >= 0)
		return 0;
	cleanup_free char *path = xformat("/proc/%d/mem", call->thread);
	cleanup_fd int memory = open(path, O_RDONLY | O_CLOEXEC);
	if (memory < 0 || (call->id && !broker_is_awaited(call->broker, call->id)))
		return -1;
	call->memory = steal_fd(&memory);
	return 0;
}

int broker_call_read(struct broker_call *call, uint64_t address, void *data, size_t size)
{
	if (open_memory(call) < 0)
		return -EPERM;
	return read_exactly(call->memory, data, size, address) < 0 ? -EFAULT : 0;
}

int broker_call_read_text(struct broker_call *call, uint64_t address, char *text, size_t size)
{
	enum { MOST_TEXTS_FIT = 256 };
	if (open_memory(call) < 0)
		return -EPERM;
	for (size_t done = 0; done < size;) {
		ssize_t count = pread(call->memory, text + done, MIN(size - done, MOST_TEXTS_FIT),
				      (off_t)(address + done));
		if (count <= 0)
			return -EFAULT;
		if (memchr(text + done, '\0', (size_t)count))
			return 0;
		done += (size_t)count;
	}
	return -ENAMETOOLONG;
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

int broker_call_take_fd(const struct broker_call *call, int number)
{
	/* Only the first thread of a process can be opened by its own id. */
	cleanup_fd int process = (int)syscall(SYS_pidfd_open, call->thread, 0);
	if (process < 0)
		process = (int)syscall(SYS_pidfd_open, process_of_thread(call->thread), 0);
	if (process < 0 || !broker_is_awaited(call->broker, call->id))
		return -EPERM;
	int fd = (int)syscall(SYS_pidfd_getfd, process, number, 0);
	return fd < 0 ? -errno : fd;
}

static uint64_t at_flags_of(const struct broker_call *call)
{
	const char *signature = call->known->signature;
	const char *letter = strchr(signature, ARGUMENT_AT_FLAGS);
	return letter ? call->arguments[letter - signature] : 0;
}

int broker_call_read_path(struct broker_call *call, int which, struct call_path *path)
{
	const char *signature = call->known->signature;
	const char letters[] = { ARGUMENT_PATH, ARGUMENT_LINK, '\0' };
	size_t position = strcspn(signature, letters);
	if (which == 1)
		position += 1 + strcspn(signature + position + 1, letters);
	path->argument = (int)position;
	path->text[0] = '\0';
	path->follows_link = true;
	if (!signature[position]) {
		path->dir_fd = (int)call->arguments[0];
		return path->dir_fd < 0 ? -EBADF : 0;
	}

	bool has_fd = position > 0 && signature[position - 1] == ARGUMENT_FD;
	path->dir_fd = has_fd ? (int)call->arguments[position - 1] : AT_FDCWD;
	uint64_t address = call->arguments[position];
	/* futimens and futimes are such calls. */
	if (!address)
		return path->dir_fd < 0 ? -EFAULT : 0;
	uint64_t flags = which == 0 ? at_flags_of(call) : 0;
	if (signature[position] == ARGUMENT_LINK)
		path->follows_link = flags & AT_SYMLINK_FOLLOW;
	else
		path->follows_link = !(flags & AT_SYMLINK_NOFOLLOW);
	int result = broker_call_read_text(call, address, path->text, sizeof path->text);
	if (result == 0 && !path->text[0] && !(flags & AT_EMPTY_PATH))
		return -ENOENT;
	return result;
}
