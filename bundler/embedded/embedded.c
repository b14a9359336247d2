#include "bundler/embedded/embedded.h"

#include <assert.h>
#include <elf.h>
#include <string.h>

/* In files.S. */
extern const struct embedded embedded_file_stub, embedded_file_shim_x86_64, embedded_file_shim_i386,
	embedded_file_redirect_x86_64, embedded_file_redirect_i386, embedded_file_probe_x86_64, embedded_file_rules;

struct embedded embedded_stub(void)
{
	return embedded_file_stub;
}

struct embedded embedded_shim(uint32_t machine)
{
	return machine == EM_386 ? embedded_file_shim_i386 : embedded_file_shim_x86_64;
}

struct embedded embedded_redirect(uint32_t machine)
{
	return machine == EM_386 ? embedded_file_redirect_i386 : embedded_file_redirect_x86_64;
}

struct embedded embedded_probe(uint32_t machine)
{
	return machine == EM_386 ? (struct embedded){ 0 } : embedded_file_probe_x86_64;
}

struct embedded embedded_rules(void)
{
	return embedded_file_rules;
}

uint64_t embedded_find(struct embedded file, const char *mark)
{
	const uint8_t *found = memmem(file.data, file.size, mark, strlen(mark) + 1);
	assert(found);
	return (uint64_t)(found - file.data);
}
