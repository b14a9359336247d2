/* The runtime's programs, which holdall carries inside itself. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct embedded {
	const uint8_t *data;
	size_t size;
};

struct embedded embedded_stub(void);
/* For a machine that elf_is_supported accepts. */
struct embedded embedded_shim(uint32_t machine);
struct embedded embedded_redirect(uint32_t machine);
/* Empty for a machine that CUDA has left. */
struct embedded embedded_probe(uint32_t machine);
struct embedded embedded_rules(void);

/* The offset of a mark that the build has put into the file. */
uint64_t embedded_find(struct embedded file, const char *mark);
