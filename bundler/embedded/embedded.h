/* The runtime's programs and the built-in rules, which holdall carries inside itself. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct embedded {
	const uint8_t *data;
	size_t size;
};

struct named_file {
	const char *name;
	struct embedded text;
};

struct runtime {
	uint64_t machine;
	/* i386 has the stub of its family, and no probe, as CUDA has left it. */
	struct embedded stub, shim, ldconfig, redirect, probe;
};

/* Null for a machine that this build does not pack. */
const struct runtime *embedded_runtime(uint32_t machine);
/* The last one has a null name. */
const struct named_file *embedded_rules(void);

/* The offset of a mark that the build has put into the file. */
uint64_t embedded_find(struct embedded file, const char *mark);
