/* The memory and registers of a stopped thread. A 32-bit process has the same registers here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Each has its own numbers for the system calls. */
enum abi { ABI_X86_64, ABI_I386, ABI_AARCH64, ABI_COUNT, ABI_UNKNOWN = ABI_COUNT };

/* A system call, as a thread enters it. */
struct raw_call {
	pid_t thread;
	enum abi abi;
	uint64_t number;
	uint64_t arguments[6];
	uint64_t stack;
};

/* Stops early at a page that is not mapped. False if it read nothing. */
bool tracee_read(pid_t thread, uint64_t address, void *to, size_t size);
bool tracee_write(pid_t thread, uint64_t address, const void *from, size_t size);

void tracee_set_argument(const struct raw_call *call, int index, uint64_t value);
/* At the call's entry: the kernel will not make it. */
void tracee_skip_call(const struct raw_call *call);
/* These are for the call's exit. */
void tracee_restore_argument(const struct raw_call *call, int index);
void tracee_set_result(const struct raw_call *call, int64_t result);
void tracee_repeat_call(const struct raw_call *call);
