/* Decides what the kernel is given in the place of a program's path, or that the call must fail. */
#pragma once

#include "runtime/redirect/buffer.h"

#include <fcntl.h>
#include <limits.h>

/* What a call does with a path. */
enum path_use {
	USE_READS = 0,
	USE_RUNS = 1 << 0, /* or loads */
	USE_LISTS = 1 << 1,
	USE_CHANGES = 1 << 2, /* or removes the file, if there is one */
	USE_CREATES = 1 << 3, /* the file, if there is none */
	USE_REPLACES = 1 << 4, /* all of its content */
	USE_LINK_ITSELF = 1 << 5, /* it does not follow a link in the last part */
	/* The caller will see `has_fallback`, and ask again without this if the host has nothing.
	 */
	USE_TRIES_HOST_FIRST = 1 << 6,
	/* Only the bundle's copy is wanted, and only if it shows in the host's listings. */
	USE_LISTED_COPY = 1 << 7,
	/* The kernel must get this very path, but the call may still be refused. */
	USE_AS_GIVEN = 1 << 8,

	USE_WRITES = USE_CHANGES | USE_CREATES,
};

struct path_request {
	int dir_fd;
	const char *path; /* may be null */
	unsigned use;

	/* The answer */
	const char *served; /* `path` itself, or an absolute path in the buffer */
	int error; /* the error number that the call must fail with, or 0 */
	bool is_in_tree; /* as far as its text shows */
	bool has_fallback;
	bool has_listed_copy; /* a folder of the host's, of which the bundle has a part */
};

/* Most paths fit this, which a signal handler's stack has room for. */
enum { USUAL_PATH_SIZE = 384 };

/* Fills in the answer. Returns false if it needs more memory than that. It keeps errno. */
bool serve_in(struct path_request *request, char *memory, size_t size);

/* The same, in memory that lasts until the calling function returns. */
#define SERVE(request)                                                                      \
	do {                                                                                \
		if (!serve_in(request, __builtin_alloca(USUAL_PATH_SIZE), USUAL_PATH_SIZE)) \
			serve_in(request, __builtin_alloca(PATH_MAX), PATH_MAX);            \
	} while (0)

static inline struct path_request request_to(unsigned use, const char *path)
{
	return (struct path_request){ .dir_fd = AT_FDCWD, .path = path, .use = use };
}

/* What `open` does with these flags. */
unsigned use_of_open_flags(unsigned long flags);

/* These two allocate. They give null, with errno set, if that fails or the use is refused. */

/* A copy of the served path, for the caller to free. */
char *serve_copy(const char *path, unsigned use);
/* The served path for a function that keeps it: `path` itself, or a string that lasts for ever. */
const char *serve_lasting(const char *path, unsigned use);
