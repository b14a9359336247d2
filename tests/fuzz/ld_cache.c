#include "tests/fuzz/target.h"

#include "common/elf/ld_cache.h"

#include <elf.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ld_cache cache = ld_cache_parse((struct cursor){ .at = data, .left = size });
	const char *paths[] = { ld_cache_find(cache, EM_X86_64, "libz.so.1"),
				ld_cache_find(cache, EM_386, "libz.so.1") };
	for (size_t i = 0; i < COUNT(paths); i++)
		if (paths[i] && paths[i][0] != '/')
			abort();
	return 0;
}
