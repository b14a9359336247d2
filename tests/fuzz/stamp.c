/* The stamp that remembers what a search of the host's files found. */
#include "tests/fuzz/target.h"

#include "runtime/state/stamp.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup_fd int fd = file_of(data, size);
	cleanup_free char *path = xformat("/proc/self/fd/%d", fd);
	cleanup(stamp_free) struct stamp stamp = { 0 };
	bool holds = stamp_load(&stamp, path);
	/* A stamp that does not hold must give nothing, as the sandbox opens what it gives. */
	if (holds ? !stamp.result : stamp.used.count > 0)
		abort();
	return 0;
}
