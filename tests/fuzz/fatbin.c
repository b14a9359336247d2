#include "tests/fuzz/target.h"

#include "bundler/elf/fatbin.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup_fd int fd = file_of(data, size);
	struct cuda_file file = { 0 };
	fatbin_read_range(fd, 0, size, &file);
	free(cuda_targets_text(&file));
	free(file.targets.items);
	return 0;
}
