#include "runtime/sandbox/broker_replacement.h"

#include "common/base/files.h"

#include <fcntl.h>
#include <linux/net.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The type of a local socket that can be connected, or a negated errno. */
static int find_type(ino_t inode)
{
	FILE *table = fopen("/proc/net/unix", "re");
	if (!table)
		return -errno;
	int result = -ENOTSOCK;
	char line[256];
	while (result == -ENOTSOCK && fgets(line, sizeof line, table)) {
		enum { USERS, PROTOCOL, FLAGS, TYPE, STATE, COLUMNS };
		unsigned long numbers[COLUMNS];
		char *rest = strchr(line, ' ');
		for (size_t i = 0; rest && i < COLUMNS; i++)
			numbers[i] = strtoul(rest, &rest, 16);
		if (!rest || strtoull(rest, NULL, 10) != inode)
			continue;
		result = (int)numbers[TYPE];
		if (numbers[STATE] != SS_UNCONNECTED)
			result = -EISCONN;
		/* Only a listener has a flag. */
		if (numbers[FLAGS])
			result = -EINVAL;
	}
	fclose(table);
	return result;
}

int broker_replace_socket(const struct broker_call *call, int number)
{
	cleanup_free char *link = xformat("/proc/%d/fd/%d", call->thread, number);
	cleanup_free char *info_path = xformat("/proc/%d/fdinfo/%d", call->thread, number);
	cleanup_free char *info = read_text_at(AT_FDCWD, info_path, 256);
	const char *field = info ? strstr(info, "flags:") : NULL;
	struct stat status;
	if (!field || stat(link, &status) < 0)
		return -EBADF;
	int flags = (int)strtol(field + strlen("flags:"), NULL, 8);
	int type = S_ISSOCK(status.st_mode) ? find_type(status.st_ino) : -ENOTSOCK;
	if (type < 0)
		return type;
	/* A datagram socket could send to any address. */
	if (type != SOCK_STREAM && type != SOCK_SEQPACKET)
		return -EACCES;

	cleanup_fd int fd = socket(AF_UNIX, type | SOCK_CLOEXEC | (flags & O_NONBLOCK), 0);
	struct seccomp_notif_addfd request = {
		.id = call->id,
		.flags = SECCOMP_ADDFD_FLAG_SETFD,
		.srcfd = (uint32_t)fd,
		.newfd = (uint32_t)number,
		.newfd_flags = (uint32_t)flags & O_CLOEXEC,
	};
	if (fd < 0 || broker_control(call->broker, SECCOMP_IOCTL_NOTIF_ADDFD, &request) < 0)
		return -errno;
	return steal_fd(&fd);
}
