/* What the system calls of x86-64, i386 and AArch64 do with files. */
#pragma once

#include "bundler/trace/file_call.h"
#include "bundler/trace/tracee.h"

/* By the kernel's AUDIT_ARCH_ number. The functions below take no call of ABI_UNKNOWN. */
enum abi abi_of(uint32_t audit_architecture);

/* Fills in the paths, of which there may be none. The thread must be at the call's entry.
 *
 * A call that would hide later ones from the tracer gets an answer instead. */
void file_call_decode(const struct raw_call *raw, struct file_call *call);
void file_call_free(struct file_call *call);

/* From now on, this process and its children stop for their tracer at each call that is decoded
 * here. Without a tracer those calls fail. Returns -1 with errno set on failure. */
int file_calls_trap(void);

typedef bool name_filter(void *context, const struct file_call *call, const char *name);

/* At the exit of an ACTION_LIST that gave `size` bytes: drops the names that `keeps` refuses. */
void file_call_filter_listing(const struct raw_call *raw, const struct file_call *call, size_t size,
			      name_filter *keeps, void *context);
