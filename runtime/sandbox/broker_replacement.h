/* Docker forbids pidfd_getfd, so there the broker cannot copy the socket that it is to connect. It
 * gives the program a new local socket in that one's place, and keeps a copy of the new one. */
#pragma once

#include "runtime/sandbox/broker_call.h"

/* Gives the copy. The socket keeps its type and flags, but not its options or its name. */
int broker_replace_socket(const struct broker_call *call, int number);
