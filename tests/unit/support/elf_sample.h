/* ELF files from the real compiler and linker, so that no test shares the reader's mistakes. */
#pragma once

#include "bundler/elf/facts.h"

/* A library that defines greet and counter, needs puts from libc, and can do without `optional`. */
extern const char GREETING_SOURCE[];
#define PROGRAM_SOURCE "int main(void) { return 0; }"
#define LIBRARY_FLAGS "-shared -fPIC "

struct elf_sample {
	uint8_t *data; /* for a test to damage */
	struct elf_image image;
	const struct elf_facts *facts;
	struct pool pool;
};

/* Compiles `source` with the flags, which spaces divide. The sample lasts until the next call. */
NEVER_NULL struct elf_sample *elf_sample_build(const char *source, const char *flags);
/* Reads the sample again, after its data has changed. */
void elf_sample_reread(struct elf_sample *sample);
void elf_sample_patch(struct elf_sample *sample, uint64_t offset, uint64_t value, size_t size);
/* Changes the value of a dynamic entry, which must exist. */
void elf_sample_set_tag(struct elf_sample *sample, int64_t tag, uint64_t value);
/* Takes the section headers away, as sstrip does. */
void elf_sample_strip_sections(struct elf_sample *sample);
