/* The processes in the sandbox, as init sees them. It adopts their orphans, so each of them stays
 * its descendant. */
#pragma once

#include "common/base/error.h"

#include <sys/types.h>

/* `id` is a process or a thread. */
bool process_is_descendant(int64_t id);
/* 0 if the thread is gone. */
pid_t process_of_thread(pid_t thread);

/* Of the signals that the thread does not block. */
enum pending_signal { PENDING_NONE, PENDING_FOR_THREAD, PENDING_FOR_PROCESS };
enum pending_signal process_pending_signal(pid_t thread);
bool process_catches_signal(pid_t thread, int signal);

/* Both return when the last process is gone. The first is only for process 1 of a namespace. */
void processes_kill_namespace(void);
int processes_kill_descendants(struct error *err);
