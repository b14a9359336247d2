/* An ELF file on disk, mapped for the reader in common/elf. */
#pragma once

#include "common/base/files.h"
#include "common/elf/file.h"

struct elf_image {
	int fd;
	struct mapping mapping;
	struct elf_file file;
};

/* Takes over `fd`. A file that cannot be read has a defect. Close the image in any case; one that
 * is all zeros but for an `fd` of -1 may be closed too. */
void elf_image_open(int fd, struct elf_image *image);
void elf_image_close(struct elf_image *image);

/* Whether the file has a segment of that type. */
bool elf_image_segment(const struct elf_image *image, uint32_t type);
/* Whether the file has a section of that name with `text` somewhere in it. */
bool elf_image_section_contains(const struct elf_image *image, const char *section,
				const char *text);
