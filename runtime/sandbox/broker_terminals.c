#include "runtime/sandbox/broker_terminals.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "runtime/sandbox/broker_call.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_alive(const struct terminal *terminal, struct stat *status)
{
	return fstat(terminal->fd, status) == 0 && status->st_nlink > 0;
}

static void forget_closed(terminal_list *terminals)
{
	struct stat status;
	for (size_t i = terminals->count; i-- > 0;) {
		if (is_alive(&terminals->items[i], &status))
			continue;
		close(terminals->items[i].fd);
		terminals->items[i] = terminals->items[--terminals->count];
	}
}

static int open_like_caller(const struct broker_call *call, const char *path)
{
	int flags = (int)call->values[0] & (O_WRONLY | O_RDWR | O_NONBLOCK);
	return open(path, flags | O_NOCTTY | O_CLOEXEC);
}

static int make_terminal(const struct broker_call *call)
{
	cleanup_fd int master = open_like_caller(call, "/dev/ptmx");
	struct terminal terminal;
	if (master < 0 || syscall(SYS_ioctl, master, TIOCGPTN, &terminal.number) < 0)
		return -errno;
	cleanup_free char *path = xformat("/dev/pts/%u", terminal.number);
	terminal.fd = open(path, O_PATH | O_CLOEXEC);
	if (terminal.fd < 0)
		return -errno;
	forget_closed(&call->broker->terminals);
	vector_push(&call->broker->terminals, terminal);
	return broker_call_give_fd(call, master, call->values[0] & O_CLOEXEC);
}

/* A session's leader gets the first terminal that it opens as its controlling one. Since the broker
 * has opened it, the caller must ask for that. */
static int64_t offer_control(const struct broker_call *call, int number)
{
	struct rewrite rewrite = { .becomes_ioctl = true, .result = number };
	rewrite_add_value(&rewrite, 0, (uint64_t)number);
	rewrite_add_value(&rewrite, 1, TIOCSCTTY);
	rewrite_add_value(&rewrite, 2, 0);
	int64_t answer = tracer_continue_with(call, &rewrite);
	return answer == BROKER_CONTINUE ? number : answer;
}

static int64_t reopen_terminal(const struct broker_call *call, const struct terminal *terminal)
{
	cleanup_free char *handle = xformat("/proc/self/fd/%d", terminal->fd);
	cleanup_fd int fd = open_like_caller(call, handle);
	if (fd < 0)
		return -errno;
	int number = broker_call_give_fd(call, fd, call->values[0] & O_CLOEXEC);
	if (number < 0 || (call->values[0] & O_NOCTTY) || getsid(call->thread) != call->thread)
		return number;
	return offer_control(call, number);
}

int64_t terminals_open(const struct broker_call *call, const char *path)
{
	if (text_equal(path, "/dev/ptmx") || text_equal(path, "/dev/pts/ptmx"))
		return make_terminal(call);
	const char *number = text_after(path, "/dev/pts/");
	struct stat status;
	vector_each (terminal, &call->broker->terminals)
		if (number && strtoul(number, NULL, 10) == terminal->number &&
		    is_alive(terminal, &status))
			return reopen_terminal(call, terminal);
	return BROKER_CONTINUE;
}

bool terminals_has(const terminal_list *terminals, const struct stat *file)
{
	struct stat status;
	vector_each (terminal, terminals)
		if (is_alive(terminal, &status) && is_same_file(&status, file))
			return true;
	return false;
}
