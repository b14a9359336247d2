#include "runtime/sandbox/streams.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* Where the caller has closed a stream, one of holdall's own descriptors may have its number. Those
 * are all close-on-exec. */
static bool is_callers(int fd)
{
	return !(fcntl(fd, F_GETFD) & FD_CLOEXEC);
}

bool stream_status(int fd, struct stat *status)
{
	return fstat(fd, status) == 0 && is_callers(fd);
}

/* Any other socket can be connected anew, or send to any address, in the host's network. */
static bool socket_stays_with_peer(int fd, const struct policy *policy)
{
	int family = AF_UNSPEC, type = SOCK_DGRAM;
	getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){ sizeof family });
	getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){ sizeof type });
	if (family == AF_INET || family == AF_INET6)
		return policy->net;
	int is_listener = 0;
	getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &is_listener, &(socklen_t){ sizeof is_listener });
	struct sockaddr peer;
	return family == AF_UNIX && type != SOCK_DGRAM &&
	       (is_listener || getpeername(fd, &peer, &(socklen_t){ sizeof peer }) == 0);
}

int streams_check(const struct policy *policy, struct error *err)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		struct stat status;
		if (!stream_status(fd, &status))
			continue;
		/* openat on it would reach the host's files from any root. */
		if (S_ISDIR(status.st_mode))
			return fail(err, cure("allow the directory with read=PATH instead"),
				    "standard stream %d is a directory, which would lead out of "
				    "the sandbox",
				    fd);
		if (fcntl(fd, F_GETFL) & O_PATH)
			return fail(err, cure("open it for reading or writing"),
				    "standard stream %d is an O_PATH file descriptor, which the "
				    "program could reopen in any mode",
				    fd);
		if (S_ISSOCK(status.st_mode) && !socket_stays_with_peer(fd, policy))
			return fail(err,
				    cure("redirect through a pipe or, for an IP socket, allow net"),
				    "standard stream %d is a socket that could reach other "
				    "addresses",
				    fd);
	}
	return 0;
}

bool streams_lead_to_host_files(void)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		struct stat status;
		if (!stream_status(fd, &status) || S_ISSOCK(status.st_mode))
			continue;
		cleanup_free char *link = xformat("/proc/self/fd/%d", fd);
		cleanup_free char *target = read_link_at(AT_FDCWD, link);
		if (!target || !text_after(target, "pipe:"))
			return true;
	}
	return false;
}

int streams_keep_only(struct error *err)
{
	if (close_descriptors_from(STDERR_FILENO + 1, CLOSE_ON_EXEC) < 0)
		return fail_errno(err, NO_CURE, "cannot close the caller's file descriptors");
	return 0;
}

void streams_release(void)
{
	for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
		if (is_callers(fd))
			close(fd);
}
