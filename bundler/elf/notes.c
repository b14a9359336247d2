#include "bundler/elf/notes.h"

#include <string.h>

/* GNU_PROPERTY_X86_ISA_1_NEEDED, which musl's headers lack. */
#define X86_LEVELS_NEEDED 0xc0008002U

static uint64_t padding(uint64_t size, uint64_t alignment)
{
	return (alignment - size % alignment) % alignment;
}

static void read_abi_tag(struct cursor fields, struct gnu_notes *notes)
{
	if (cursor_u32(&fields) != ELF_NOTE_OS_LINUX)
		return;
	notes->least_kernel = 0;
	for (int part = 0; part < 3; part++)
		notes->least_kernel = notes->least_kernel << 8 | (cursor_u32(&fields) & 0xff);
}

static void read_properties(struct cursor properties, uint8_t word_size, struct gnu_notes *notes)
{
	while (properties.left) {
		uint32_t type = cursor_u32(&properties);
		uint32_t size = cursor_u32(&properties);
		struct cursor value = cursor_take(&properties, size);
		cursor_take(&properties, padding(size, word_size));
		if (type != X86_LEVELS_NEEDED)
			continue;
		/* Bit 0 stands for level 1, and so on. The highest one counts. */
		uint32_t levels = cursor_u32(&value);
		if (levels)
			notes->processor_level = (uint8_t)(32 - __builtin_clz(levels));
	}
}

static void read_segment(const struct elf_file *file, const Elf64_Phdr *segment,
			 struct gnu_notes *notes)
{
	uint64_t alignment = segment->p_align == 8 ? 8 : 4;
	struct cursor rest = elf_segment_bytes(file, segment);
	while (rest.left) {
		Elf64_Nhdr note;
		cursor_copy(&rest, &note, sizeof note);
		struct cursor name = cursor_take(&rest, note.n_namesz);
		cursor_take(&rest, padding(sizeof note + note.n_namesz, alignment));
		struct cursor fields = cursor_take(&rest, note.n_descsz);
		cursor_take(&rest, padding(note.n_descsz, alignment));

		if (rest.failed || name.left != sizeof ELF_NOTE_GNU ||
		    memcmp(name.at, ELF_NOTE_GNU, name.left) != 0)
			continue;
		if (note.n_type == NT_GNU_PROPERTY_TYPE_0)
			read_properties(fields, file->word_size, notes);
		else if (note.n_type == NT_GNU_ABI_TAG)
			read_abi_tag(fields, notes);
	}
}

struct gnu_notes gnu_notes_read(const struct elf_file *file)
{
	struct gnu_notes notes = { 0 };
	for (size_t i = 0; i < file->segment_count; i++) {
		Elf64_Phdr segment = elf_segment_at(file, i);
		if (segment.p_type == PT_NOTE)
			read_segment(file, &segment, &notes);
	}
	return notes;
}
