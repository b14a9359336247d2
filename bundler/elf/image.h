/* An ELF file as the loader sees it: through its program headers, with no need of sections. */
#pragma once

#include "common/base/memory.h"

#include <gelf.h>

struct elf_image {
	int fd;
	Elf *elf;
	uint64_t size;
	GElf_Ehdr header;
	VECTOR(GElf_Phdr) segments;
	VECTOR(GElf_Dyn) dynamic; /* up to the first DT_NULL */
	const char *strings;
	uint64_t strings_size;
	uint64_t strings_offset;
	/* Why the file cannot be loaded, such as "it is truncated"; null if it can. */
	const char *defect;
	bool is_truncated; /* that is the defect */
};

/* Takes over `fd`. Close the image whatever it finds. */
void elf_image_open(int fd, struct elf_image *image);
void elf_image_close(struct elf_image *image);

const GElf_Phdr *elf_image_segment(const struct elf_image *image, uint32_t type);
/* Whether the file has a section of that name with `text` somewhere in it. */
bool elf_image_section_contains(const struct elf_image *image, const char *section,
				const char *text);
/* For what only sections tell. False if the file has none of that name with content. */
bool elf_image_section(const struct elf_image *image, const char *name, GElf_Shdr *section);
/* The value of the last entry with that tag, or 0. */
uint64_t elf_image_tag(const struct elf_image *image, int64_t tag);
/* A string of the dynamic string table; "" and a defect if there is none there. */
const char *elf_image_string(struct elf_image *image, uint64_t index);
/* Items of `type` at an address, and where they lie in the file; null and a defect if the file
 * has none there. */
Elf_Data *elf_image_data(struct elf_image *image, uint64_t address, uint64_t count, Elf_Type type,
			 uint64_t *offset);
