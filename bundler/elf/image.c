#include "bundler/elf/image.h"

#include <errno.h>
#include <sys/mman.h>

static bool map_file(int fd, struct mapping *mapping)
{
	struct stat status;
	if (fstat(fd, &status) < 0)
		return false;
	if (status.st_size == 0)
		return true;
	void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED && errno == ENOMEM)
		exit_out_of_memory();
	if (data == MAP_FAILED)
		return false;
	*mapping = (struct mapping){ .data = data, .size = (size_t)status.st_size };
	return true;
}

void elf_image_open(int fd, struct elf_image *image)
{
	*image = (struct elf_image){ .fd = fd };
	bool is_mapped = map_file(fd, &image->mapping);
	image->file = elf_file_parse(
		(struct cursor){ .at = image->mapping.data, .left = image->mapping.size });
	if (!is_mapped) {
		image->file.defect = "it cannot be read";
		image->file.is_truncated = false;
	}
}

void elf_image_close(struct elf_image *image)
{
	mapping_close(&image->mapping);
	close_indirect(&image->fd);
}

bool elf_image_segment(const struct elf_image *image, uint32_t type)
{
	Elf64_Phdr segment;
	return elf_find_segment(&image->file, type, &segment, NULL);
}

/* By the descriptor: a section can be huge, and mapped pages count as memory once touched. */
bool elf_image_section_contains(const struct elf_image *image, const char *section,
				const char *text)
{
	Elf64_Shdr header;
	return elf_find_section(&image->file, section, &header) &&
	       file_range_contains(image->fd, header.sh_offset, header.sh_size, text);
}
