#include "bundler/experiment/streams.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Of a longer output only this much is compared, and its size. */
enum { MOST_KEPT = 256 << 20, MOST_INPUTS = 16 };

static int open_nameless(const char *folder)
{
	cleanup_free char *path = path_join(folder, "stream.XXXXXX");
	int fd = mkostemp(path, O_CLOEXEC);
	unlink(path);
	return fd;
}

static int add_input(struct streams *streams, int fd, const char *folder)
{
	int flags = fcntl(fd, F_GETFL);
	if (flags < 0 || (flags & O_ACCMODE) == O_WRONLY || streams->inputs.count == MOST_INPUTS)
		return 0;
	vector_each (input, &streams->inputs)
		if (input->fd == fd)
			return 0;
	/* Nobody would type the same twice, so a terminal counts as empty. */
	bool is_terminal = isatty(fd);
	struct input input = { .fd = fd,
			       .start = is_terminal ? -1 : lseek(fd, 0, SEEK_CUR),
			       .kept_fd = open_nameless(folder),
			       .has_ended = is_terminal,
			       .pipe = { -1, -1 } };
	vector_push(&streams->inputs, input);
	return input.kept_fd;
}

int streams_open(struct streams *streams, const string_list *paths, const char *folder,
		 struct error *err)
{
	*streams = (struct streams){ 0 };
	bool is_open = add_input(streams, STDIN_FILENO, folder) >= 0;
	vector_each (path, paths) {
		const char *number =
			text_after(*path, "/dev/fd/") ?: text_after(*path, "/proc/self/fd/");
		int fd = number ? (int)strtol(number, NULL, 10) : 0;
		if (fd > STDERR_FILENO)
			is_open &= add_input(streams, fd, folder) >= 0;
	}
	for (size_t i = 0; i < COUNT(streams->outputs); i++) {
		streams->outputs[i].kept_fd = open_nameless(folder);
		is_open &= streams->outputs[i].kept_fd >= 0;
	}
	if (!is_open)
		return fail_errno(err, cure("set TMPDIR to another directory"),
				  "cannot write in %s", folder);
	return 0;
}

void streams_close(struct streams *streams)
{
	vector_each (input, &streams->inputs)
		close_indirect(&input->kept_fd);
	free(streams->inputs.items);
	for (size_t i = 0; i < COUNT(streams->outputs); i++)
		if (streams->outputs[i].kept_fd > 0)
			close_indirect(&streams->outputs[i].kept_fd);
}

/* Returns how many bytes it has moved. */
static size_t drain(struct streams *streams, int index)
{
	static char bytes[1 << 16];
	struct output_capture *output = &streams->outputs[index];
	ssize_t size = read(output->pipe[0], bytes, sizeof bytes);
	if (size <= 0)
		return 0;
	if (output->size < MOST_KEPT)
		write_exactly(output->kept_fd, bytes, (size_t)size, output->size);
	output->size += (uint64_t)size;
	for (ssize_t done = 0; streams->echoes && done < size;) {
		ssize_t written = write(STDOUT_FILENO + index, bytes + done, (size_t)(size - done));
		/* The program hears of a reader that has gone, as it would without holdall. */
		if (written < 0 && errno == EPIPE)
			close_indirect(&output->pipe[0]);
		if (written < 0)
			break;
		done += written;
	}
	return (size_t)size;
}

/* What to wait for: room for what is kept, or else more to keep. */
static struct pollfd next_event_of(struct input *input)
{
	if (input->pipe[1] >= 0 && input->given_size < input->kept_size)
		return (struct pollfd){ .fd = input->pipe[1], .events = POLLOUT };
	if (input->has_ended)
		close_indirect(&input->pipe[1]);
	return (struct pollfd){ .fd = input->pipe[1] >= 0 ? input->fd : -1, .events = POLLIN };
}

static void feed(struct input *input)
{
	static char bytes[PIPE_BUF];
	if (input->given_size < input->kept_size) {
		ssize_t size = pread(input->kept_fd, bytes, sizeof bytes, input->given_size);
		if (size > 0 && write(input->pipe[1], bytes, (size_t)size) == size)
			input->given_size += size;
		else
			close_indirect(&input->pipe[1]);
		return;
	}
	ssize_t size = read(input->fd, bytes, sizeof bytes);
	if (size > 0 &&
	    write_exactly(input->kept_fd, bytes, (size_t)size, (uint64_t)input->kept_size) == 0)
		input->kept_size += size;
	else
		input->has_ended = true;
}

/* It allocates nothing, since another thread forks meanwhile. */
static void *pump(void *context)
{
	enum { STOP = 2, FIRST_INPUT };
	struct streams *streams = context;
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	for (;;) {
		struct pollfd events[FIRST_INPUT + MOST_INPUTS] = {
			{ .fd = streams->outputs[0].pipe[0], .events = POLLIN },
			{ .fd = streams->outputs[1].pipe[0], .events = POLLIN },
			{ .fd = streams->stop[0], .events = POLLIN },
		};
		for (size_t i = 0; i < streams->inputs.count; i++)
			events[FIRST_INPUT + i] = next_event_of(&streams->inputs.items[i]);
		poll(events, FIRST_INPUT + streams->inputs.count, -1);
		if (drain(streams, 0) + drain(streams, 1) == 0 && events[STOP].revents)
			return NULL;
		for (size_t i = 0; i < streams->inputs.count; i++)
			if (events[FIRST_INPUT + i].revents)
				feed(&streams->inputs.items[i]);
	}
}

int streams_start(struct streams *streams, bool echoes, struct error *err)
{
	streams->echoes = echoes;
	bool is_ready = pipe2(streams->stop, O_CLOEXEC) == 0;
	vector_each (input, &streams->inputs) {
		input->given_size = 0;
		if (input->start >= 0)
			lseek(input->fd, input->start, SEEK_SET);
		else
			is_ready &= pipe2(input->pipe, O_CLOEXEC) == 0;
	}
	for (size_t i = 0; i < COUNT(streams->outputs); i++) {
		struct output_capture *output = &streams->outputs[i];
		output->size = 0;
		is_ready &= ftruncate(output->kept_fd, 0) == 0 &&
			    pipe2(output->pipe, O_CLOEXEC) == 0 &&
			    fcntl(output->pipe[0], F_SETFL, O_NONBLOCK) == 0;
	}
	int failure = is_ready ? pthread_create(&streams->thread, NULL, pump, streams) : errno;
	if (!failure)
		return 0;
	error_set_errno(err, failure, cure("raise the resource limits (ulimit)"),
			"cannot connect to the program");
	return -1;
}

void streams_attach_child(const struct streams *streams)
{
	vector_each (input, &streams->inputs)
		if (input->start < 0)
			dup2(input->pipe[0], input->fd);
	dup2(streams->outputs[0].pipe[1], STDOUT_FILENO);
	dup2(streams->outputs[1].pipe[1], STDERR_FILENO);
}

static void close_pipe(int ends[2])
{
	close_indirect(&ends[0]);
	close_indirect(&ends[1]);
}

void streams_stop(struct streams *streams)
{
	close_indirect(&streams->stop[1]);
	pthread_join(streams->thread, NULL);
	close_pipe(streams->stop);
	vector_each (input, &streams->inputs)
		close_pipe(input->pipe);
	for (size_t i = 0; i < COUNT(streams->outputs); i++)
		close_pipe(streams->outputs[i].pipe);
}
