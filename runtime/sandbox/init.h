/* The sandbox's init: the program's parent. With namespaces it is process 1, and otherwise a
 * subreaper, so every orphan in the sandbox becomes its child.
 *
 * It sets up the back end and starts the sandboxed process. Then it runs the broker, delivers the
 * signals that the supervisor forwards, and reports the program's status. When the
 * program ends, the channel closes or a step fails, it kills all that is left in the sandbox. */
#pragma once

#include "runtime/sandbox/setup.h"

/* `channel` leads to the supervisor. */
_Noreturn void init_run(const struct setup *setup, int channel);
