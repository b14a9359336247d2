/* The registers of a thread that has stopped for the tracer, in or just after a system call. */
#pragma once

#include <linux/seccomp.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct stopped_call {
	struct seccomp_data data;
	uint64_t stack;
	/* After the call. It is 0 on AArch64, which has settled by then whether the call restarts.
	 */
	int64_t result;
};

/* False if the thread is gone, or did not enter the kernel by a system call. */
bool registers_read_call(pid_t thread, struct stopped_call *call);
void registers_set_number(pid_t thread, int number);
void registers_set_argument(pid_t thread, bool is_32_bit, int argument, uint64_t value);
/* False for the argument whose register takes the result. */
bool registers_keep_argument(int argument);
void registers_set_result(pid_t thread, int64_t result);
/* At a call's exit: the thread will make it again, as the kernel restarts one. */
void registers_repeat_call(pid_t thread, uint64_t first_argument);
