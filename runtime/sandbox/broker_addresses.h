/* Brokered calls with a socket's address, which a filter cannot read. `values` of the call are the
 * address and its size. */
#pragma once

#include "runtime/sandbox/broker_call.h"

int64_t broker_bind(struct broker_call *call);
int64_t broker_connect(struct broker_call *call);
/* Only takes a note. */
int64_t broker_send(struct broker_call *call);
