/* The path goes into the longest run of zeros that no header accounts for, such as the padding
 * between two segments. */
#include "bundler/elf/interpreter_slot.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MAX_SLOT_SIZE = 1100, USUAL_PATH_SIZE = 256 };

struct range {
	uint64_t start;
	uint64_t end;
};
typedef VECTOR(struct range) range_list;

static void add_range(const struct elf_file *file, range_list *used, uint64_t start, uint64_t size)
{
	if (size == 0 || start >= file->bytes.left)
		return;
	uint64_t end = start + MIN(size, file->bytes.left - start);
	vector_push(used, (struct range){ .start = start, .end = end });
}

static int compare_starts(const void *a, const void *b)
{
	const struct range *first = a;
	const struct range *second = b;
	return (first->start > second->start) - (first->start < second->start);
}

static uint64_t section_table_size(const Elf64_Ehdr *header)
{
	return (uint64_t)header->e_shnum * header->e_shentsize;
}

/* Lists the parts of the file that its headers account for, in the order of their starts. */
static void list_used(const struct elf_file *file, range_list *used)
{
	const Elf64_Ehdr *header = &file->header;
	add_range(file, used, 0, MAX(header->e_ehsize, sizeof(Elf32_Ehdr)));
	add_range(file, used, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize);
	add_range(file, used, header->e_shoff, section_table_size(header));
	for (size_t i = 0; i < file->segment_count; i++) {
		Elf64_Phdr segment = elf_segment_at(file, i);
		add_range(file, used, segment.p_offset, segment.p_filesz);
	}
	for (size_t i = 1; i < file->section_count; i++) {
		Elf64_Shdr section = elf_section_at(file, i);
		if (section.sh_type != SHT_NOBITS)
			add_range(file, used, section.sh_offset, section.sh_size);
	}
	if (used->count)
		qsort(used->items, used->count, sizeof *used->items, compare_starts);
}

/* The offset of the header of the section that covers the same bytes as `segment`, or 0. */
static uint64_t find_section_header(const struct elf_file *file, const Elf64_Phdr *segment)
{
	if (file->header.e_shentsize != ELF_SIZE_OF(file->word_size, Shdr))
		return 0;
	for (size_t i = 1; i < file->section_count; i++) {
		Elf64_Shdr section = elf_section_at(file, i);
		if (section.sh_type != SHT_NOBITS && section.sh_offset == segment->p_offset &&
		    section.sh_size == segment->p_filesz)
			return file->header.e_shoff + i * file->header.e_shentsize;
	}
	return 0;
}

static uint32_t count_leading_zeros(struct cursor gap)
{
	uint32_t count = 0;
	while (count < gap.left && count < MAX_SLOT_SIZE && gap.at[count] == 0)
		count++;
	return count;
}

/* Puts the slot into the best gap. Returns where the last used part of the file ends. */
static uint64_t choose_gap(const struct elf_file *file, struct slot *slot)
{
	cleanup_vector range_list used = { 0 };
	list_used(file, &used);
	uint64_t end = 0;
	vector_each (range, &used) {
		uint32_t room = 0;
		if (range->start > end)
			room = count_leading_zeros(
				cursor_slice(file->bytes, end, range->start - end));
		if (room > slot->size) {
			slot->offset = end;
			slot->size = room;
		}
		end = MAX(end, range->end);
	}
	return end;
}

struct slot interpreter_slot_find(const struct elf_image *image)
{
	const struct elf_file *file = &image->file;
	struct slot slot = { .word_size = file->word_size };
	Elf64_Phdr interpreter;
	if (elf_find_segment(file, PT_INTERP, &interpreter, &slot.segment_header))
		slot.section_header = find_section_header(file, &interpreter);
	uint64_t used_end = choose_gap(file, &slot);

	/* A program with more bytes than its headers account for may read them from its own end, so
	 * appending could break it. Overwriting the section headers harms less: no loader reads
	 * them. */
	bool has_tail = used_end < file->bytes.left;
	uint64_t table_start = file->header.e_shoff;
	uint64_t table_size = section_table_size(&file->header);
	bool table_is_whole = table_start < used_end && table_size <= used_end - table_start;
	if (has_tail && slot.size < USUAL_PATH_SIZE && table_is_whole && table_size > slot.size) {
		slot.offset = table_start;
		slot.size = (uint32_t)MIN(table_size, MAX_SLOT_SIZE);
		slot.section_header = 0;
	}
	slot.may_append = !has_tail || slot.size < USUAL_PATH_SIZE;
	return slot;
}
