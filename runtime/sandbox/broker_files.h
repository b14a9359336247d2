/* The calls on files that Landlock does not govern, and that no mount stops on an inherited
 * descriptor: they change a mode, an owner, a time, a size or an attribute, or they watch a file.
 * The broker makes them, and only where the program may write or, for a watch, read. */
#pragma once

#include "runtime/sandbox/broker_call.h"

int64_t broker_perform_on_file(struct broker_call *call);
