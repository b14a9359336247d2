/* Tells which file a system call is about. */
#pragma once

#include "bundler/trace/tracer.h"

#include <sys/types.h>

struct file_call {
	char *path; /* the caller's to free */
	enum use use;
};

/* Returns false if the call names no file. The thread must be stopped at the call's entry. */
bool file_call_decode(pid_t thread, uint32_t audit_arch, uint64_t number,
		      const uint64_t arguments[6], struct file_call *call);
