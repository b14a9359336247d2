#include "common/elf/file.h"

#include <byteswap.h>
#include <string.h>

/* Structures are copied out of the file as they are. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "holdall runs on little-endian machines");

static bool lies_within(const struct elf_file *file, uint64_t offset, uint64_t size)
{
	return !cursor_slice(file->bytes, offset, size).failed;
}

static void mark_truncated(struct elf_file *file)
{
	file->defect = "it is truncated";
	file->is_truncated = true;
}

/* Header */

static Elf64_Ehdr read_header(struct cursor *bytes, uint8_t word_size)
{
	Elf64_Ehdr header;
	if (word_size == 8) {
		cursor_copy(bytes, &header, sizeof header);
		return header;
	}
	Elf32_Ehdr narrow;
	cursor_copy(bytes, &narrow, sizeof narrow);
	return (Elf64_Ehdr){
		.e_type = narrow.e_type,
		.e_machine = narrow.e_machine,
		.e_entry = narrow.e_entry,
		.e_phoff = narrow.e_phoff,
		.e_shoff = narrow.e_shoff,
		.e_ehsize = narrow.e_ehsize,
		.e_phentsize = narrow.e_phentsize,
		.e_phnum = narrow.e_phnum,
		.e_shentsize = narrow.e_shentsize,
		.e_shnum = narrow.e_shnum,
		.e_shstrndx = narrow.e_shstrndx,
	};
}

static bool is_known_identity(const uint8_t identity[EI_NIDENT])
{
	return memcmp(identity, ELFMAG, SELFMAG) == 0 &&
	       (identity[EI_CLASS] == ELFCLASS32 || identity[EI_CLASS] == ELFCLASS64) &&
	       (identity[EI_DATA] == ELFDATA2LSB || identity[EI_DATA] == ELFDATA2MSB) &&
	       identity[EI_VERSION] == EV_CURRENT;
}

static bool parse_header(struct elf_file *file)
{
	struct cursor bytes = file->bytes;
	if (bytes.left < EI_NIDENT || !is_known_identity(bytes.at))
		return false;
	const uint8_t *identity = bytes.at;
	uint8_t word_size = identity[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	Elf64_Ehdr header = read_header(&bytes, word_size);
	if (bytes.failed)
		return false;

	file->word_size = word_size;
	file->little_endian = identity[EI_DATA] == ELFDATA2LSB;
	if (file->little_endian) {
		file->header = header;
	} else {
		file->header.e_type = bswap_16(header.e_type);
		file->header.e_machine = bswap_16(header.e_machine);
		file->header.e_entry = bswap_64(header.e_entry) >> (64 - 8 * word_size);
	}
	return true;
}

/* Segments */

Elf64_Phdr elf_segment_at(const struct elf_file *file, size_t index)
{
	struct cursor table = cursor_at(file->bytes, file->header.e_phoff);
	struct cursor bytes = cursor_at(table, index * ELF_SIZE_OF(file->word_size, Phdr));
	if (file->word_size == 8) {
		Elf64_Phdr segment;
		cursor_copy(&bytes, &segment, sizeof segment);
		return segment;
	}
	Elf32_Phdr narrow;
	cursor_copy(&bytes, &narrow, sizeof narrow);
	return (Elf64_Phdr){
		.p_type = narrow.p_type,
		.p_flags = narrow.p_flags,
		.p_offset = narrow.p_offset,
		.p_vaddr = narrow.p_vaddr,
		.p_filesz = narrow.p_filesz,
		.p_memsz = narrow.p_memsz,
		.p_align = narrow.p_align,
	};
}

bool elf_find_segment(const struct elf_file *file, uint32_t type, Elf64_Phdr *segment,
		      uint64_t *header_offset)
{
	for (size_t i = 0; i < file->segment_count; i++) {
		*segment = elf_segment_at(file, i);
		if (segment->p_type != type)
			continue;
		if (header_offset)
			*header_offset = file->header.e_phoff + i * file->header.e_phentsize;
		return true;
	}
	return false;
}

struct cursor elf_segment_bytes(const struct elf_file *file, const Elf64_Phdr *segment)
{
	return cursor_slice(file->bytes, segment->p_offset, segment->p_filesz);
}

struct cursor elf_bytes_at(const struct elf_file *file, uint64_t address)
{
	for (size_t i = 0; i < file->segment_count; i++) {
		Elf64_Phdr segment = elf_segment_at(file, i);
		if (segment.p_type == PT_LOAD && address >= segment.p_vaddr &&
		    address - segment.p_vaddr < segment.p_filesz)
			return cursor_at(elf_segment_bytes(file, &segment),
					 address - segment.p_vaddr);
	}
	return (struct cursor){ .failed = true };
}

uint64_t elf_offset_of(const struct elf_file *file, struct cursor place)
{
	return (uint64_t)(place.at - file->bytes.at);
}

static void parse_segments(struct elf_file *file)
{
	const Elf64_Ehdr *header = &file->header;
	if (!lies_within(file, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize)) {
		mark_truncated(file);
		return;
	}
	if (header->e_phentsize != ELF_SIZE_OF(file->word_size, Phdr)) {
		file->defect = "it has no program headers";
		return;
	}
	if (header->e_phnum && header->e_phoff == 0) {
		file->defect = "its program headers are malformed";
		return;
	}
	for (size_t i = 0; i < header->e_phnum; i++) {
		Elf64_Phdr segment = elf_segment_at(file, i);
		if (segment.p_filesz && elf_segment_bytes(file, &segment).failed) {
			mark_truncated(file);
			return;
		}
	}
	file->segment_count = header->e_phnum;
}

/* Sections */

Elf64_Shdr elf_section_at(const struct elf_file *file, size_t index)
{
	struct cursor table = cursor_at(file->bytes, file->header.e_shoff);
	struct cursor bytes = cursor_at(table, index * ELF_SIZE_OF(file->word_size, Shdr));
	if (file->word_size == 8) {
		Elf64_Shdr section;
		cursor_copy(&bytes, &section, sizeof section);
		return section;
	}
	Elf32_Shdr narrow;
	cursor_copy(&bytes, &narrow, sizeof narrow);
	return (Elf64_Shdr){
		.sh_name = narrow.sh_name,
		.sh_type = narrow.sh_type,
		.sh_flags = narrow.sh_flags,
		.sh_addr = narrow.sh_addr,
		.sh_offset = narrow.sh_offset,
		.sh_size = narrow.sh_size,
		.sh_link = narrow.sh_link,
	};
}

static struct cursor section_names(const struct elf_file *file)
{
	size_t index = file->header.e_shstrndx;
	if (index == SHN_XINDEX)
		index = elf_section_at(file, 0).sh_link;
	if (index >= file->section_count)
		return (struct cursor){ .failed = true };
	Elf64_Shdr names = elf_section_at(file, index);
	return cursor_slice(file->bytes, names.sh_offset, names.sh_size);
}

bool elf_find_section(const struct elf_file *file, const char *name, Elf64_Shdr *section)
{
	struct cursor names = section_names(file);
	size_t name_size = strlen(name) + 1;
	for (size_t i = 1; i < file->section_count; i++) {
		*section = elf_section_at(file, i);
		struct cursor found = cursor_slice(names, section->sh_name, name_size);
		if (section->sh_type == SHT_PROGBITS && !found.failed &&
		    memcmp(found.at, name, name_size) == 0)
			return lies_within(file, section->sh_offset, section->sh_size);
	}
	return false;
}

/* No loader reads sections, so a table that makes no sense is no defect. */
static void parse_sections(struct elf_file *file)
{
	if (file->header.e_shoff == 0)
		return;
	uint64_t count = file->header.e_shnum;
	/* A count that does not fit into the header stands in the first section. */
	if (count == 0)
		count = elf_section_at(file, 0).sh_size;
	struct cursor table = cursor_at(file->bytes, file->header.e_shoff);
	if (count <= table.left / ELF_SIZE_OF(file->word_size, Shdr))
		file->section_count = count;
}

/* The dynamic section */

Elf64_Dyn elf_dynamic_at(const struct elf_file *file, size_t index)
{
	struct cursor bytes = cursor_at(file->dynamic, index * ELF_SIZE_OF(file->word_size, Dyn));
	if (file->word_size == 8) {
		Elf64_Dyn entry;
		cursor_copy(&bytes, &entry, sizeof entry);
		return entry;
	}
	Elf32_Dyn narrow;
	cursor_copy(&bytes, &narrow, sizeof narrow);
	return (Elf64_Dyn){ .d_tag = narrow.d_tag, .d_un.d_val = narrow.d_un.d_val };
}

uint64_t elf_tag(const struct elf_file *file, int64_t tag)
{
	for (size_t i = file->dynamic_count; i > 0; i--) {
		Elf64_Dyn entry = elf_dynamic_at(file, i - 1);
		if (entry.d_tag == tag)
			return entry.d_un.d_val;
	}
	return 0;
}

struct cursor elf_tag_bytes(const struct elf_file *file, int64_t tag)
{
	uint64_t address = elf_tag(file, tag);
	return address ? elf_bytes_at(file, address) : (struct cursor){ 0 };
}

const char *elf_string(struct cursor strings, uint64_t index)
{
	struct cursor rest = cursor_at(strings, index);
	const char *text = cursor_string(&rest);
	return rest.failed ? NULL : text;
}

static void parse_dynamic(struct elf_file *file)
{
	Elf64_Phdr segment;
	if (!elf_find_segment(file, PT_DYNAMIC, &segment, NULL))
		return;
	size_t entry_size = ELF_SIZE_OF(file->word_size, Dyn);
	size_t capacity = segment.p_filesz / entry_size;
	file->dynamic = cursor_slice(elf_bytes_at(file, segment.p_vaddr), 0, capacity * entry_size);
	if (!file->dynamic.left) {
		file->defect = ELF_MALFORMED_DYNAMIC;
		return;
	}
	/* An entry past the end reads as DT_NULL. */
	while (elf_dynamic_at(file, file->dynamic_count).d_tag != DT_NULL)
		file->dynamic_count++;

	uint64_t strings_size = elf_tag(file, DT_STRSZ);
	if (strings_size == 0)
		return;
	file->strings = cursor_slice(elf_tag_bytes(file, DT_STRTAB), 0, strings_size);
	if (file->strings.failed)
		file->defect = ELF_MALFORMED_DYNAMIC;
}

struct elf_file elf_file_parse(struct cursor bytes)
{
	struct elf_file file = { .bytes = bytes, .word_size = 4 };
	if (!parse_header(&file)) {
		file.defect = "it is truncated, or its header is malformed";
		file.is_truncated = true;
	} else if (file.little_endian) {
		parse_segments(&file);
		parse_sections(&file);
		parse_dynamic(&file);
	}
	return file;
}
