/* A lock that needs no thread library. It holds its owner's process id, so that the child of a fork
 * does not wait for a thread that it no longer has. */
#pragma once

#include "runtime/redirect/kernel.h"

static inline void lock_take(int *lock)
{
	int self = (int)kernel_call(SYS_getpid);
	while (__atomic_exchange_n(lock, self, __ATOMIC_ACQUIRE) == self)
		kernel_call(SYS_nanosleep, (const long[]){ 0, 50000 }, NULL);
}

static inline void lock_release(int *lock)
{
	__atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}
