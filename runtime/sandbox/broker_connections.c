#include "runtime/sandbox/broker_connections.h"

#include "common/base/progress.h"
#include "runtime/sandbox/broker_call.h"
#include "runtime/sandbox/broker_replacement.h"
#include "runtime/sandbox/processes.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Nothing tells when a local listener has room again, or when the caller gets a signal. */
enum { TICK_MS = 10 };

static void interrupt(int signal)
{
}

int connections_prepare(struct error *err)
{
	sigset_t alarm;
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	if (sigaction(SIGALRM, &(struct sigaction){ .sa_handler = interrupt }, NULL) < 0 ||
	    sigprocmask(SIG_UNBLOCK, &alarm, NULL) < 0)
		return fail_errno(err, NO_CURE, "cannot prepare a timer");
	return 0;
}

static bool is_in_progress(int result)
{
	return result == -EINPROGRESS || result == -EALREADY;
}

static int call_connect(const struct connection *connection)
{
	const struct address *address = &connection->address;
	return connect(connection->fd, &address->any, address->size) < 0 ? -errno : 0;
}

/* `flags` are the socket's. The program shares them and can clear O_NONBLOCK, so a timer is there
 * to end the wait. */
static int connect_without_waiting(const struct connection *connection, int flags)
{
	static const struct itimerval running = { .it_value.tv_usec = 100000,
						  .it_interval.tv_usec = 100000 };
	bool blocks = !(flags & O_NONBLOCK);
	if (flags < 0 || setitimer(ITIMER_REAL, &running, NULL) < 0)
		return -errno;
	if (blocks)
		fcntl(connection->fd, F_SETFL, flags | O_NONBLOCK);
	int result = call_connect(connection);
	/* Over the loopback it is ready by now. */
	if (blocks && result == -EINPROGRESS)
		result = call_connect(connection);
	if (blocks)
		fcntl(connection->fd, F_SETFL, flags);
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	return result;
}

static bool must_wait(const struct connection *connection, int result)
{
	if (connection->address.any.sa_family == AF_UNIX)
		return result == -EAGAIN;
	return is_in_progress(result);
}

/* Before Linux 5.19 a signal can take a call back after the broker has connected, and the broker
 * cannot always know. The call then comes again, and must get the answer that the first one had. */
static int hide_repetition(struct broker *broker, int fd, int result)
{
	struct connections *connections = &broker->connections;
	struct stat status;
	if (broker->verdicts.holds_signals || fstat(fd, &status) < 0)
		return result;
	for (size_t i = 0; i < COUNT(connections->recent); i++) {
		if (connections->recent[i] != status.st_ino)
			continue;
		if (result == -EALREADY)
			return -EINPROGRESS;
		return result == -EISCONN ? 0 : result;
	}
	connections->recent[connections->recent_count++ % COUNT(connections->recent)] =
		status.st_ino;
	return result;
}

static int64_t deadline_of(int fd)
{
	struct timeval limit = { 0 };
	getsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, &(socklen_t){ sizeof limit });
	if (limit.tv_sec == 0 && limit.tv_usec == 0)
		return 0;
	return milliseconds_now() + limit.tv_sec * 1000 + limit.tv_usec / 1000;
}

int64_t connections_make(const struct broker_call *call, const struct address *address,
			 int target_fd)
{
	cleanup_fd int fd = broker_call_take_fd(call, (int)call->arguments[0]);
	if (fd < 0 && target_fd >= 0 && broker_support() == BROKER_WITHOUT_CONNECT)
		fd = broker_replace_socket(call, (int)call->arguments[0]);
	if (fd < 0)
		return fd;
	struct connection connection = {
		.call_id = call->id,
		.thread = call->thread,
		.fd = fd,
		.target_fd = -1,
		.address = *address,
	};
	int flags = fcntl(fd, F_GETFL);
	int result = hide_repetition(call->broker, fd, connect_without_waiting(&connection, flags));
	if ((flags & O_NONBLOCK) || !must_wait(&connection, result))
		return result;

	if (target_fd >= 0) {
		connection.target_fd = fcntl(target_fd, F_DUPFD_CLOEXEC, 0);
		if (connection.target_fd < 0)
			return -errno;
		connection.address = address_of_handle(connection.target_fd);
	}
	connection.deadline = deadline_of(fd);
	vector_push(&call->broker->connections.waiting, connection);
	steal_fd(&fd);
	return BROKER_DEFERRED;
}

struct address address_of_handle(int target_fd)
{
	struct address address = { .local.sun_family = AF_UNIX, .size = sizeof address.local };
	snprintf(address.local.sun_path, sizeof address.local.sun_path, "/proc/self/fd/%d",
		 target_fd);
	return address;
}

int connections_watch(const struct connections *connections, poll_list *fds)
{
	vector_each (connection, &connections->waiting) {
		bool is_local = connection->address.any.sa_family == AF_UNIX;
		vector_push(fds, (struct pollfd){ .fd = is_local ? -1 : connection->fd,
						  .events = POLLOUT });
	}
	return connections->waiting.count ? TICK_MS : -1;
}

/* The kernel holds the caller's signals back, so the broker must end the call for them. A signal
 * for the whole process wakes its first thread if it can. Another thread cannot tell that the
 * signal is its own, and so must not be told to restart. */
static int64_t answer_for_signal(struct connection *connection)
{
	enum pending_signal pending = process_pending_signal(connection->thread);
	int restart = connection->deadline ? EINTR : RESTART_IF_ASKED;
	if (pending == PENDING_FOR_THREAD)
		return -restart;
	connection->ticks_with_signal =
		pending == PENDING_NONE ? 0 : connection->ticks_with_signal + 1;
	if (connection->ticks_with_signal >= 2 &&
	    process_of_thread(connection->thread) == connection->thread)
		return -restart;
	return connection->ticks_with_signal >= 5 ? -EINTR : BROKER_DEFERRED;
}

static int64_t try_again(const struct broker *broker, struct connection *connection, bool is_tick)
{
	/* What the program has given up must not be connected later. */
	if (!broker_is_awaited(broker, connection->call_id))
		return -EINTR;
	int result = connect_without_waiting(connection, fcntl(connection->fd, F_GETFL));
	if (!must_wait(connection, result))
		return result;
	if (connection->deadline && milliseconds_now() >= connection->deadline)
		return is_in_progress(result) ? -EINPROGRESS : result;
	if (is_tick && broker->verdicts.holds_signals)
		return answer_for_signal(connection);
	return BROKER_DEFERRED;
}

int connections_continue(struct broker *broker, const struct pollfd *fds, struct error *err)
{
	struct connections *connections = &broker->connections;
	if (connections->waiting.count == 0)
		return 0;
	bool is_tick = milliseconds_now() >= connections->next_tick;
	if (is_tick)
		connections->next_tick = milliseconds_now() + TICK_MS;
	for (size_t i = connections->waiting.count; i-- > 0;) {
		struct connection *connection = &connections->waiting.items[i];
		if (!is_tick && !fds[i].revents)
			continue;
		int64_t result = try_again(broker, connection, is_tick);
		if (result == BROKER_DEFERRED)
			continue;
		close_indirect(&connection->fd);
		close_indirect(&connection->target_fd);
		if (broker_answer(broker, connection->call_id, result, err) < 0)
			return -1;
		*connection = connections->waiting.items[--connections->waiting.count];
	}
	return 0;
}
