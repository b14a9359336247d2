#include "runtime/host/needs.h"

#include <elf.h>
#include <string.h>

struct image {
	struct cursor file;
	bool wide;
};

#define SIZE_OF(image, type) ((image)->wide ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define FIELD(image, bytes, type, field)                                 \
	((image)->wide ? number_at(bytes, offsetof(Elf64_##type, field), \
				   sizeof((Elf64_##type){ 0 }.field)) :  \
			 number_at(bytes, offsetof(Elf32_##type, field), \
				   sizeof((Elf32_##type){ 0 }.field)))

static uint64_t number_at(struct cursor bytes, size_t offset, size_t size)
{
	bytes = cursor_at(bytes, offset);
	return cursor_number(&bytes, size);
}

/* The file from the first segment of a type on; of PT_LOAD, from `address` on. */
static struct cursor find_segment(const struct image *image, uint32_t type, uint64_t address)
{
	struct cursor headers = cursor_at(image->file, FIELD(image, image->file, Ehdr, e_phoff));
	for (uint64_t left = FIELD(image, image->file, Ehdr, e_phnum); left > 0; left--) {
		struct cursor header = cursor_take(&headers, SIZE_OF(image, Phdr));
		uint64_t into = type == PT_LOAD ? address - FIELD(image, header, Phdr, p_vaddr) : 0;
		if (FIELD(image, header, Phdr, p_type) == type &&
		    into < FIELD(image, header, Phdr, p_filesz))
			return cursor_at(image->file, FIELD(image, header, Phdr, p_offset) + into);
	}
	return (struct cursor){ .failed = true };
}

static uint64_t next_tag(const struct image *image, struct cursor *dynamic, uint64_t *value)
{
	struct cursor entry = cursor_take(dynamic, SIZE_OF(image, Dyn));
	*value = FIELD(image, entry, Dyn, d_un);
	return FIELD(image, entry, Dyn, d_tag);
}

bool library_needs_parse(struct cursor file, uint32_t machine, struct library_needs *needs)
{
	if (file.left < EI_NIDENT || memcmp(file.at, ELFMAG, SELFMAG) != 0)
		return false;
	const struct image image = { file, file.at[EI_CLASS] == ELFCLASS64 };
	if (FIELD(&image, file, Ehdr, e_type) != ET_DYN ||
	    FIELD(&image, file, Ehdr, e_machine) != machine || image.wide == (machine == EM_386))
		return false;

	struct cursor dynamic = find_segment(&image, PT_DYNAMIC, 0), strings = { 0 };
	uint64_t tag, value;
	for (struct cursor rest = dynamic; (tag = next_tag(&image, &rest, &value)) != DT_NULL;)
		if (tag == DT_STRTAB && !strings.at)
			strings = find_segment(&image, PT_LOAD, value);
	while ((tag = next_tag(&image, &dynamic, &value)) != DT_NULL) {
		struct cursor text = cursor_at(strings, value);
		if (tag == DT_NEEDED || tag == DT_FILTER)
			vector_push(&needs->names, cursor_string(&text));
		else if (tag == DT_RUNPATH || (tag == DT_RPATH && !needs->search_path))
			needs->search_path = cursor_string(&text);
	}
	return true;
}
