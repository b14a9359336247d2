/* An output file that appears whole or not at all.
 *
 * It is written as a draft in the same folder and then renamed. Each draft has a name of its own,
 * so of several processes that write one output, each publishes its own file and the last one
 * stays. A process holds a lock on its draft; one without a lock was left by a killed process, and
 * the next output_open in that folder removes it. */
#pragma once

#include "common/base/error.h"

struct output {
	const char *given;
	const char *elsewhere;
	char *path; /* with links followed */
	char *folder;
	char *draft; /* null while the file has no name */
	int fd;
	int lock_fd;
	uint64_t size;
	bool replaces_file;
};

#define ELSEWHERE_WITH_OPTION "choose another path with -o"
/* `elsewhere` is the cure if it cannot be written there. Close it even after a failure.
 * From then on the process ignores SIGXFSZ. */
int output_open(struct output *output, const char *path, const char *elsewhere, struct error *err);
int output_append(struct output *output, const void *data, size_t size, struct error *err);
/* Any thread may call it. It leaves `size` as it is. */
int output_write_at(const struct output *output, const void *data, size_t size, uint64_t offset,
		    struct error *err);
/* Gives it the permissions of an open file. */
int output_take_mode(const struct output *output, int from_fd, struct error *err);
/* It is executable at first. */
int output_forbid_execution(const struct output *output, struct error *err);
/* Copies the first `size` bytes of an open file into an output that is still empty. */
int output_start_with(struct output *output, int from_fd, uint64_t size, struct error *err);
/* A path by which what has been written so far can be read. */
NEVER_NULL char *output_draft_path(const struct output *output);
int output_commit(struct output *output, struct error *err);
/* Removes the file unless it was committed. */
void output_close(struct output *output);
