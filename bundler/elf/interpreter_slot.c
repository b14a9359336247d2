#include "bundler/elf/interpreter_slot.h"

#include "common/base/files.h"

#include <stdlib.h>
#include <sys/param.h>

enum { ENOUGH_ROOM = 1100, USUAL_PATH_SIZE = 256 };

struct range {
	uint64_t start, end;
};
typedef VECTOR(struct range) range_list;

static void add_range(const struct elf_image *image, range_list *used, uint64_t start,
		      uint64_t size)
{
	if (size && start < image->size)
		vector_push(used, (struct range){ start, start + MIN(size, image->size - start) });
}

static int compare_starts(const void *a, const void *b)
{
	uint64_t first = ((const struct range *)a)->start,
		 second = ((const struct range *)b)->start;
	return (first > second) - (first < second);
}

/* Lists what the headers account for, and finds the header of the .interp section. */
static void list_used(const struct elf_image *image, range_list *used, struct slot *slot)
{
	const GElf_Ehdr *header = &image->header;
	add_range(image, used, 0, MAX(header->e_ehsize, sizeof(Elf32_Ehdr)));
	add_range(image, used, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize);
	add_range(image, used, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize);
	vector_each (segment, &image->segments)
		add_range(image, used, segment->p_offset, segment->p_filesz);

	const GElf_Phdr *interpreter = elf_image_segment(image, PT_INTERP);
	slot->segment_header = header->e_phoff + (uint64_t)(interpreter - image->segments.items) *
							 header->e_phentsize;
	GElf_Shdr section;
	for (Elf_Scn *at = NULL;
	     (at = elf_nextscn(image->elf, at)) && gelf_getshdr(at, &section);) {
		if (section.sh_type == SHT_NOBITS)
			continue;
		add_range(image, used, section.sh_offset, section.sh_size);
		if (section.sh_offset == interpreter->p_offset &&
		    section.sh_size == interpreter->p_filesz &&
		    header->e_shentsize == gelf_fsize(image->elf, ELF_T_SHDR, 1, EV_CURRENT))
			slot->section_header =
				header->e_shoff + elf_ndxscn(at) * header->e_shentsize;
	}
	if (used->count)
		qsort(used->items, used->count, sizeof *used->items, compare_starts);
}

static uint32_t count_zeros(const struct elf_image *image, uint64_t start, uint64_t end)
{
	uint8_t bytes[ENOUGH_ROOM];
	size_t size = MIN(end - start, sizeof bytes);
	uint32_t zeros = 0;
	if (read_exactly(image->fd, bytes, size, start) == 0)
		while (zeros < size && bytes[zeros] == 0)
			zeros++;
	return zeros;
}

struct slot interpreter_slot_find(const struct elf_image *image)
{
	const GElf_Ehdr *header = &image->header;
	struct slot slot = { .word_size = header->e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4 };
	cleanup_vector range_list used = { 0 };
	list_used(image, &used, &slot);

	uint64_t end = 0;
	vector_each (range, &used) {
		uint32_t room = range->start > end ? count_zeros(image, end, range->start) : 0;
		if (room > slot.size) {
			slot.offset = end;
			slot.size = room;
		}
		end = MAX(end, range->end);
	}

	/* A program with more bytes than its headers explain may read them from its own end. The
	 * section headers, which no loader reads, are then the lesser loss. */
	uint64_t sections_size = (uint64_t)header->e_shnum * header->e_shentsize;
	bool has_tail = end < image->size;
	if (has_tail && slot.size < USUAL_PATH_SIZE && sections_size > slot.size &&
	    header->e_shoff < end && sections_size <= end - header->e_shoff) {
		slot.offset = header->e_shoff;
		slot.size = (uint32_t)MIN(sections_size, ENOUGH_ROOM);
		slot.section_header = 0;
	}
	slot.may_append = !has_tail || slot.size < USUAL_PATH_SIZE;
	return slot;
}
