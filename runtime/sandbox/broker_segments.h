/* System V shared memory without an IPC namespace. The broker makes each segment without a key, so
 * the program's keys are its own, and lets the program use only those segments. */
#pragma once

#include "common/base/memory.h"

#include <sys/types.h>

struct broker_call;

struct segment {
	key_t key;
	int id;
};
typedef VECTOR(struct segment) segment_list;

/* For shmget. */
int64_t segments_get(const struct broker_call *call);
/* For shmat and shmctl. */
int64_t segments_check(const struct broker_call *call);
void segments_remove(segment_list *segments);
