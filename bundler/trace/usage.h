/* The files that a traced run used, each once. All zeros is the empty list. */
#pragma once

#include "bundler/source/source.h"
#include "bundler/trace/tracer.h"

/* One file, and the weightiest use that was made of it. */
struct used_file {
	const char *path;
	const char *real; /* null if it is gone */
	enum use use;
};

struct usage {
	struct table by_path;
	struct table written;
	struct table loaded; /* both by real path */
	VECTOR(struct used_file *) files;
	struct pool pool;
};

void usage_note(struct usage *usage, const char *path, enum use use);
/* Sorts the files and fills in their real paths, once the run is over. */
void usage_resolve(struct usage *usage, struct source *source);
void usage_free(struct usage *usage);
