/* The standard streams, which are the only descriptors that the program inherits. */
#pragma once

#include "common/base/error.h"

/* Fails if a stream is a folder: openat on it would reach the host's files from any root. */
int streams_refuse_folders(struct error *err);
/* Marks every other descriptor close-on-exec. */
int streams_keep_only(struct error *err);
/* Closes this process's copies of standard input and output, so that the other end of a pipe sees
 * it when the program closes its own. Standard error stays, for the sandbox's errors. */
void streams_release(void);
