#include "runtime/sandbox/channel.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

union one_descriptor {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

int channel_open(int *parents_end, int *childs_end, struct error *err)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return fail_errno(err, NO_CURE, "cannot create a socket pair");
	*parents_end = ends[0];
	*childs_end = ends[1];
	return 0;
}

int channel_send(int channel, const struct message *message, int fd, struct error *err)
{
	struct iovec body = { .iov_base = (void *)message, .iov_len = sizeof *message };
	struct msghdr packet = { .msg_iov = &body, .msg_iovlen = 1 };
	union one_descriptor control = { .bytes = { 0 } };
	if (fd >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof fd);
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
		packet.msg_control = &control;
		packet.msg_controllen = sizeof control;
	}
	while (sendmsg(channel, &packet, MSG_NOSIGNAL) < 0)
		if (errno != EINTR)
			return fail_errno(err, NO_CURE, "cannot send a message");
	return 0;
}

void channel_send_note(int channel, enum note_kind kind, const char *subject)
{
	struct message message = { .kind = MESSAGE_NOTE, .note = kind };
	snprintf(message.subject, sizeof message.subject, "%s", subject);
	struct error ignored;
	channel_send(channel, &message, -1, &ignored);
}

int channel_receive(int channel, struct message *message, int *fd, struct error *err)
{
	struct iovec body = { .iov_base = message, .iov_len = sizeof *message };
	union one_descriptor control = { .bytes = { 0 } };
	struct msghdr packet = {
		.msg_iov = &body,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof control,
	};
	/* At the end of the stream nothing is read, and this stays. */
	message->kind = MESSAGE_CLOSED;
	while (recvmsg(channel, &packet, MSG_CMSG_CLOEXEC) < 0)
		if (errno != EINTR)
			return fail_errno(err, NO_CURE, "cannot receive a message");
	if (packet.msg_flags & MSG_CTRUNC)
		return fail(err, cure("raise the limit on open files"),
			    "cannot receive a file descriptor");
	if (!fd)
		return 0;
	*fd = -1;
	if (control.header.cmsg_type == SCM_RIGHTS)
		memcpy(fd, CMSG_DATA(&control.header), sizeof *fd);
	return 0;
}
