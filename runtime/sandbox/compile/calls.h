/* The system calls that the broker knows, with what it does for each. */
#pragma once

#include "runtime/sandbox/call_classes.h"

struct call_group {
	const char *names; /* separated by spaces; an architecture may lack some */
	enum operation operation;
	const char *signature;
};

/* The calls that the broker checks by their path, and the kernel makes. Ends with null names. */
extern const struct call_group path_calls[];

/* Prints brokered_calls, as C. */
void calls_print(uint32_t architecture);
