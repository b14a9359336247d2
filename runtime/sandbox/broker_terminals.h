/* New pseudo-terminals without namespaces. /dev/pts also holds the user's other terminals, so
 * Landlock keeps it closed, and the broker opens those that the program has made. */
#pragma once

#include "common/base/memory.h"

#include <sys/stat.h>

struct broker_call;

struct terminal {
	unsigned number;
	/* O_PATH. Once the terminal is gone it opens nothing, whoever has the number by then. */
	int fd;
};
typedef VECTOR(struct terminal) terminal_list;

/* Answers an open of /dev/ptmx or of such a terminal. The kernel continues any other. */
int64_t terminals_open(const struct broker_call *call, const char *path);
bool terminals_has(const terminal_list *terminals, const struct stat *file);
