/* An output file that appears whole or not at all. */
#pragma once

#include "common/base/error.h"

struct output {
	const char *given;
	char *path; /* with links followed */
	char *temporary; /* null while the file has no name */
	int fd;
	bool replaces;
	uint64_t size;
};

/* Close it even after a failure. */
int output_open(struct output *output, const char *path, struct error *err);
int output_append(struct output *output, const void *data, size_t size, struct error *err);
int output_commit(struct output *output, struct error *err);
/* Removes the file unless it was committed. */
void output_close(struct output *output);
