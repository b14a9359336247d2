#pragma once

#include <stdbool.h>

/* The x86-64 level, from 1 to 4. It is slow in a virtual machine. */
unsigned processor_level(void);

/* Whether the kernel takes 32-bit system calls; a child process finds out. */
bool processor_runs_i386(void);
