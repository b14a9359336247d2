/* The standard streams, which are the only descriptors that the program inherits. */
#pragma once

#include "runtime/sandbox/policy.h"

#include <sys/stat.h>

/* False if the caller has closed that stream. */
bool stream_status(int fd, struct stat *status);
/* Fails for a stream through which the program would reach more than the stream itself. */
int streams_check(const struct policy *policy, struct error *err);
/* Whether one is a file, a device or a FIFO of the host, whose mode and times could be changed. */
bool streams_lead_to_host_files(void);
/* Marks every other descriptor close-on-exec. */
int streams_keep_only(struct error *err);
/* Closes this process's copies of standard input and output, so that the other end of a pipe sees
 * it when the program closes its own. Standard error stays, for the sandbox's errors. */
void streams_release(void);
