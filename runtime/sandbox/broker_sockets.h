/* Brokered calls on sockets. The broker makes the sockets of 32-bit programs, whose arguments a
 * filter cannot read, and hands calls with an address to broker_addresses.h. */
#pragma once

#include "runtime/sandbox/broker_call.h"

int64_t broker_perform_on_socket(struct broker_call *call);
