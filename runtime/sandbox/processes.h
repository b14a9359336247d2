/* The keeper's family, by way of /proc. It adopts orphans, so none ever leaves. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* `number` is a process or a thread. */
bool process_is_descendant(int64_t number);
pid_t process_of_thread(pid_t thread);
/* Returns when the last of them is gone. */
void processes_kill_descendants(void);
