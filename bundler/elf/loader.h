/* What a loader's own file tells of how it searches, and how to keep it away from the host. */
#pragma once

#include "bundler/elf/edits.h"
#include "common/base/cursor.h"

enum libc { LIBC_GLIBC, LIBC_MUSL };

struct loader_facts {
	enum libc libc;
	string_list default_folders;
	const char *lib_token; /* what $LIB stands for */
	/* Garbles the name of every host file and folder that the loader would search. */
	struct edits *closing;
};

/* Null if the file is neither glibc's loader nor musl's. The facts live as long as `pool`. */
const struct loader_facts *loader_facts_read(struct cursor file, struct pool *pool);
