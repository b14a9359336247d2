/* What the fuzz targets share. */
#pragma once

#include "common/base/cursor.h"
#include "common/base/files.h"

#include <stdlib.h>
#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline int file_of(const uint8_t *data, size_t size)
{
	int fd = memfd_create("input", MFD_CLOEXEC);
	if (fd < 0 || write_exactly(fd, data, size, 0) < 0)
		abort();
	return fd;
}
