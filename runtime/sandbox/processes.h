/* The processes in the sandbox, as init sees them. It adopts their orphans, so each of them stays
 * its descendant. */
#pragma once

#include "common/base/error.h"

#include <sys/types.h>

/* `id` is a process or a thread. */
bool process_is_descendant(int64_t id);
/* 0 if the thread is gone. */
pid_t process_of_thread(pid_t thread);

/* Both return when the last process is gone. The first is only for process 1 of a namespace. */
void processes_kill_namespace(void);
int processes_kill_descendants(struct error *err);
