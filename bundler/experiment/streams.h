/* Gives each run the same input, and keeps what it prints. */
#pragma once

#include "common/base/error.h"

#include <pthread.h>
#include <sys/types.h>

/* A descriptor that runs read from. What the first takes from a pipe is kept for the others, and
 * no more is read than some run has room for. */
struct input {
	int fd;
	off_t start; /* of a file; -1 if it cannot seek */
	int kept_fd;
	off_t kept_size, given_size;
	bool has_ended;
	int pipe[2];
};

struct output_capture {
	int pipe[2];
	int kept_fd;
	uint64_t size;
};

struct streams {
	VECTOR(struct input) inputs;
	struct output_capture outputs[2]; /* standard output and standard error */
	bool echoes;
	int stop[2];
	pthread_t thread;
};

/* Takes standard input, and each "/dev/fd/N" among the paths. Files go into `folder`. */
int streams_open(struct streams *streams, const string_list *paths, const char *folder,
		 struct error *err);
void streams_close(struct streams *streams);

/* For each run, in this order. Only with `echoes` does the user see what it prints. */
int streams_start(struct streams *streams, bool echoes, struct error *err);
void streams_attach_child(const struct streams *streams);
void streams_stop(struct streams *streams);
