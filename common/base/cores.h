#pragma once

#include <stddef.h>

/* How many cores the affinity mask and the cgroup's processor quota allow; at least 1. */
size_t usable_cores(void);
