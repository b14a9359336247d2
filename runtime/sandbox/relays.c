#include "runtime/sandbox/relays.h"

#include "common/base/files.h"
#include "common/system/host_paths.h"
#include "runtime/sandbox/streams.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CHUNK_SIZE = 65536 };

static bool is_harmless_device(const struct stat *device)
{
	cleanup_vector string_list paths = { 0 };
	host_paths_list(HOST_HARMLESS_DEVICE, &paths);
	struct stat status;
	vector_each (path, &paths)
		if (stat(*path, &status) == 0 && status.st_rdev == device->st_rdev)
			return true;
	return false;
}

static int open_relay(struct relay *relay, int stream, bool feeds_program, struct error *err)
{
	int ends[2];
	int file = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (file < 0 || pipe2(ends, O_CLOEXEC) < 0)
		return fail_errno(err, NO_CURE, "cannot create a pipe for standard stream %d",
				  stream);
	*relay = (struct relay){
		.is_used = true,
		.feeds_program = feeds_program,
		.file = file,
		.programs_end = ends[feeds_program ? 0 : 1],
		.own_end = ends[feeds_program ? 1 : 0],
		.offset = lseek(file, 0, SEEK_CUR),
	};
	if (fcntl(relay->own_end, F_SETFL, O_NONBLOCK) < 0)
		return fail_errno(err, NO_CURE, "cannot create a pipe for standard stream %d",
				  stream);
	return 0;
}

static bool is_file_of_output_relay(const struct relays *relays, const struct stat *file)
{
	const struct relay *output = &relays->of[STDOUT_FILENO];
	struct stat status;
	return output->is_used && !output->feeds_program && fstat(output->file, &status) == 0 &&
	       is_same_file(&status, file);
}

int relays_open(struct relays *relays, const struct confinement *confinement, struct error *err)
{
	for (int stream = 0; stream < RELAY_COUNT; stream++) {
		struct stat status;
		if (!stream_status(stream, &status))
			continue;
		int flags = fcntl(stream, F_GETFL);
		int mode = flags & (O_WRONLY | O_RDWR);
		bool is_unguarded = confinement->landlock_abi == 0 && mode != O_RDWR;
		/* init cannot copy for a device, where it might have to wait. */
		if (is_unguarded && S_ISCHR(status.st_mode) && !isatty(stream) &&
		    !is_harmless_device(&status))
			return fail(err, cure("redirect through a pipe, for example with cat"),
				    "without Landlock, the program could both read and write the "
				    "device that is standard stream %d",
				    stream);
		bool appends = mode == O_WRONLY && (flags & O_APPEND);
		if (!(S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)) ||
		    !(is_unguarded || appends))
			continue;
		if (mode == O_WRONLY && is_file_of_output_relay(relays, &status))
			relays->errors_join_output = true;
		else if (open_relay(&relays->of[stream], stream, mode == O_RDONLY, err) < 0)
			return -1;
	}
	return 0;
}

int relays_take_streams(const struct relays *relays, struct error *err)
{
	for (int stream = 0; stream < RELAY_COUNT; stream++) {
		const struct relay *relay = &relays->of[stream];
		if (stream == STDERR_FILENO && relays->errors_join_output)
			relay = &relays->of[STDOUT_FILENO];
		if (relay->is_used && dup2(relay->programs_end, stream) < 0)
			return fail_errno(err, NO_CURE, "cannot replace standard stream %d",
					  stream);
	}
	return 0;
}

/* init keeps the program's ends open, so a pipe never breaks or ends for it. */
void relays_watch(const struct relays *relays, poll_list *fds)
{
	for (size_t i = 0; i < RELAY_COUNT; i++) {
		const struct relay *relay = &relays->of[i];
		vector_push(fds,
			    (struct pollfd){ .fd = relay->is_used ? relay->own_end : -1,
					     .events = relay->feeds_program ? POLLOUT : POLLIN });
	}
}

static int feed(struct relay *relay, struct error *err)
{
	char chunk[CHUNK_SIZE];
	ssize_t size = pread(relay->file, chunk, sizeof chunk, relay->offset);
	if (size < 0)
		return fail_errno(err, NO_CURE, "cannot read the program's input");
	if (size == 0) {
		close_indirect(&relay->own_end);
		return 0;
	}
	ssize_t written = write(relay->own_end, chunk, (size_t)size);
	if (written < 0 && errno != EAGAIN)
		return fail_errno(err, NO_CURE, "cannot pass on the program's input");
	if (written > 0)
		relay->offset += written;
	return 0;
}

/* Gives 1 if there was something to write, and else 0. */
static int drain(const struct relay *relay, struct error *err)
{
	char chunk[CHUNK_SIZE];
	ssize_t size = read(relay->own_end, chunk, sizeof chunk);
	if (size < 0 && errno != EAGAIN)
		return fail_errno(err, NO_CURE, "cannot read the program's output");
	for (ssize_t done = 0, written; done < size; done += written) {
		written = write(relay->file, chunk + done, (size_t)(size - done));
		if (written <= 0)
			return fail_errno(err, NO_CURE, "cannot write the program's output");
	}
	return size > 0;
}

int relays_continue(struct relays *relays, const struct pollfd *fds, struct error *err)
{
	for (size_t i = 0; i < RELAY_COUNT; i++) {
		struct relay *relay = &relays->of[i];
		if (fds[i].revents &&
		    (relay->feeds_program ? feed(relay, err) : drain(relay, err)) < 0)
			return -1;
	}
	return 0;
}

static int finish(const struct relay *relay, struct error *err)
{
	if (relay->feeds_program) {
		int unread = 0;
		ioctl(relay->programs_end, FIONREAD, &unread);
		lseek(relay->file, relay->offset - unread, SEEK_SET);
		return 0;
	}
	int result;
	do
		result = drain(relay, err);
	while (result > 0);
	return result;
}

int relays_finish(struct relays *relays, struct error *err)
{
	for (size_t i = 0; i < RELAY_COUNT; i++)
		if (relays->of[i].is_used && finish(&relays->of[i], err) < 0)
			return -1;
	return 0;
}
