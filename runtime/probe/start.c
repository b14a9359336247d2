/* The probe: a static stub cannot load the driver, so it starts this through the bundled loader.
 * It has no start files and names no symbol version, and so runs with any glibc. */
#include "runtime/probe/report.h"

#include <stdlib.h>
#include <unistd.h>

void _start(void);

#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void _start(void)
{
	/* A driver may print. */
	int fd = dup(STDOUT_FILENO);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	probe_driver(getenv(PROBE_DRIVER_VARIABLE) ?: "libcuda.so.1", fd);
}
