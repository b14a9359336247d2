#include "tests/fuzz/target.h"

#include "bundler/request/lock_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct error err;
	cleanup(lock_file_free) struct lock_file lock;
	lock_file_parse("input", xstrndup((const char *)data, size), &lock, &err);
	vector_each (input, &lock.inputs)
		if (strlen(input->sha256) != 64 || input->path[0] != '/')
			abort();
	return 0;
}
