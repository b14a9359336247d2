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
	char *path; /* with links followed */
	char *folder;
	char *draft; /* null while the file has no name */
	int fd;
	int lock_fd;
	uint64_t size;
	bool replaces_file;
};

/* Close it even after a failure. */
int output_open(struct output *output, const char *path, struct error *err);
int output_append(struct output *output, const void *data, size_t size, struct error *err);
int output_commit(struct output *output, struct error *err);
/* Removes the file unless it was committed. */
void output_close(struct output *output);
