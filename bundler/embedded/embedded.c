#include "bundler/embedded/embedded.h"

#include <assert.h>

#include <string.h>

/* In files.S. */
extern const struct named_file embedded_rule_files[];
extern const struct runtime embedded_runtimes[];

const struct runtime *embedded_runtime(uint32_t machine)
{
	for (const struct runtime *runtime = embedded_runtimes; runtime->machine; runtime++)
		if (runtime->machine == machine)
			return runtime;
	return NULL;
}

const struct named_file *embedded_rules(void)
{
	return embedded_rule_files;
}

uint64_t embedded_find(struct embedded file, const char *mark)
{
	const uint8_t *found = memmem(file.data, file.size, mark, strlen(mark) + 1);
	assert(found);
	return (uint64_t)(found - file.data);
}
