/* Brokered calls on sockets: connect, whose address a filter cannot read, and the making of sockets
 * by 32-bit programs, whose arguments it cannot read. */
#pragma once

#include "runtime/sandbox/broker_call.h"

int64_t broker_perform_on_socket(struct broker_call *call);
