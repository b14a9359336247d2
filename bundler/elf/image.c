#include "bundler/elf/image.h"

#include "common/base/parallel.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Of a section, for one thread to search. */
enum { PIECE_SIZE = 4 << 20 };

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

struct search {
	int fd;
	uint64_t offset, size;
	const char *text;
	atomic_bool is_found;
};

/* By the descriptor: a section can be huge, and mapped pages count as memory once touched. */
static int search_piece(void *context, void *unused, size_t task, struct error *err)
{
	struct search *search = context;
	uint64_t at = (uint64_t)task * PIECE_SIZE;
	if (!search->is_found &&
	    file_range_contains(search->fd, search->offset + at, MIN(PIECE_SIZE, search->size - at),
				search->text))
		search->is_found = true;
	return 0;
}

bool elf_image_section_contains(const struct elf_image *image, const char *section,
				const char *text)
{
	Elf64_Shdr header;
	if (!elf_find_section(&image->file, section, &header))
		return false;
	struct search search = { .fd = image->fd,
				 .offset = header.sh_offset,
				 .size = MIN(header.sh_size, image->mapping.size),
				 .text = text };
	const struct parallel_job job = { .task_count = howmany(search.size, PIECE_SIZE),
					  .thread_limit = SIZE_MAX,
					  .context = &search,
					  .run = search_piece };
	struct error never;
	parallel_run(&job, &never);
	return search.is_found;
}
