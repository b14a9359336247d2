/* Landlock ABI 1 denies every rename and link into another folder. So the broker makes these calls,
 * between folders that the program may write. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

struct broker_call;

/* A move whose caller a signal took away before the answer. It will ask again. */
struct last_move {
	pid_t thread;
	uint64_t checksum; /* of the two paths */
};

int64_t broker_move(struct broker_call *call);
