/* The one reader of ELF files, for the tool and the stub. It reads a file as the loader does,
 * through the program headers, so it works on files without sections.
 *
 * It does no I/O and allocates nothing. Every read is bounds-checked, and results point into the
 * caller's bytes. Structures of 32-bit files are widened to their 64-bit types. */
#pragma once

#include "common/base/cursor.h"

#include <elf.h>

#define ELF_MALFORMED_DYNAMIC "its dynamic section is malformed"

struct elf_file {
	struct cursor bytes;
	/* Why the file cannot be loaded, such as "it is truncated"; null if it can. */
	const char *defect;
	bool is_truncated; /* that is the defect */
	uint8_t word_size;
	/* holdall packs no big-endian file, so of those only type, machine and entry are read. */
	bool little_endian;
	Elf64_Ehdr header;
	size_t segment_count; /* 0 unless all segments lie within the file */
	size_t section_count; /* 0 unless all section headers do */
	struct cursor dynamic; /* the dynamic section's entries */
	size_t dynamic_count; /* before the first DT_NULL */
	struct cursor strings; /* the dynamic string table */
};

/* The size of a structure, such as Phdr or Sym, in a file of this word size. */
#define ELF_SIZE_OF(word_size, type) \
	((word_size) == 8 ? sizeof(Elf64_##type) : sizeof(Elf32_##type))

/* Takes any bytes. All other functions are safe to call even if the result has a defect. */
struct elf_file elf_file_parse(struct cursor bytes);

Elf64_Phdr elf_segment_at(const struct elf_file *file, size_t index);
/* Finds the first segment of a type. `header_offset`, which may be null, gets its header's place.
 */
bool elf_find_segment(const struct elf_file *file, uint32_t type, Elf64_Phdr *segment,
		      uint64_t *header_offset);
struct cursor elf_segment_bytes(const struct elf_file *file, const Elf64_Phdr *segment);
/* The bytes that are loaded at `address`, up to their segment's end; a failed cursor if none are.
 */
struct cursor elf_bytes_at(const struct elf_file *file, uint64_t address);
/* Where in the file a cursor from this reader stands. It must not have failed. */
uint64_t elf_offset_of(const struct elf_file *file, struct cursor place);

Elf64_Shdr elf_section_at(const struct elf_file *file, size_t index);
/* Finds a section by name. False unless it has content (SHT_PROGBITS) within the file. */
bool elf_find_section(const struct elf_file *file, const char *name, Elf64_Shdr *section);

Elf64_Dyn elf_dynamic_at(const struct elf_file *file, size_t index);
/* The value of the last dynamic entry with that tag, or 0. */
uint64_t elf_tag(const struct elf_file *file, int64_t tag);
/* The bytes at the address that a tag gives; an empty cursor if there is no such tag. */
struct cursor elf_tag_bytes(const struct elf_file *file, int64_t tag);
/* A string of a string table; null if there is no whole one at `index`. */
const char *elf_string(struct cursor strings, uint64_t index);
