/* What an ELF file's GNU notes ask of the kernel and the processor. */
#pragma once

#include "common/elf/file.h"

/* What no note gives is 0. */
struct gnu_notes {
	uint32_t least_kernel; /* a byte for each part of the version */
	uint8_t processor_level; /* 3 for x86-64-v3 */
};

struct gnu_notes gnu_notes_read(const struct elf_file *file);
