#include "bundler/elf/image.h"

#include "common/base/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MALFORMED "its dynamic section is malformed"

static bool holds(const struct elf_image *image, uint64_t offset, uint64_t size)
{
	return offset <= image->size && size <= image->size - offset;
}

const GElf_Phdr *elf_image_segment(const struct elf_image *image, uint32_t type)
{
	vector_each (segment, &image->segments)
		if (segment->p_type == type)
			return segment;
	return NULL;
}

uint64_t elf_image_tag(const struct elf_image *image, int64_t tag)
{
	uint64_t value = 0;
	vector_each (entry, &image->dynamic)
		if (entry->d_tag == tag)
			value = entry->d_un.d_val;
	return value;
}

const char *elf_image_string(struct elf_image *image, uint64_t index)
{
	if (index < image->strings_size &&
	    memchr(image->strings + index, 0, image->strings_size - index))
		return image->strings + index;
	image->defect = MALFORMED;
	return "";
}

Elf_Data *elf_image_data(struct elf_image *image, uint64_t address, uint64_t count, Elf_Type type,
			 uint64_t *offset)
{
	uint64_t size =
		count <= image->size ? count * gelf_fsize(image->elf, type, 1, EV_CURRENT) : 0;
	vector_each (segment, &image->segments) {
		uint64_t into = address - segment->p_vaddr;
		if (segment->p_type != PT_LOAD || into >= segment->p_filesz || size == 0 ||
		    size > segment->p_filesz - into)
			continue;
		if (offset)
			*offset = segment->p_offset + into;
		Elf_Data *data = elf_getdata_rawchunk(
			image->elf, (int64_t)(segment->p_offset + into), size, type);
		if (data)
			return data;
	}
	image->defect = MALFORMED;
	return NULL;
}

static void mark_truncated(struct elf_image *image)
{
	image->defect = "it is truncated";
	image->is_truncated = true;
}

static void read_segments(struct elf_image *image)
{
	const GElf_Ehdr *header = &image->header;
	if (!holds(image, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize))
		mark_truncated(image);
	else if (header->e_phentsize != gelf_fsize(image->elf, ELF_T_PHDR, 1, EV_CURRENT))
		image->defect = "it has no program headers";
	for (int i = 0; i < header->e_phnum && !image->defect; i++) {
		GElf_Phdr segment;
		if (!gelf_getphdr(image->elf, i, &segment))
			image->defect = "its program headers are malformed";
		else if (segment.p_filesz && !holds(image, segment.p_offset, segment.p_filesz))
			mark_truncated(image);
		else
			vector_push(&image->segments, segment);
	}
}

static void read_dynamic(struct elf_image *image)
{
	const GElf_Phdr *segment = elf_image_segment(image, PT_DYNAMIC);
	if (!segment)
		return;
	size_t count = segment->p_filesz / gelf_fsize(image->elf, ELF_T_DYN, 1, EV_CURRENT);
	Elf_Data *data = elf_image_data(image, segment->p_vaddr, count, ELF_T_DYN, NULL);
	GElf_Dyn entry;
	for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
		vector_push(&image->dynamic, entry);

	uint64_t size = elf_image_tag(image, DT_STRSZ);
	data = size ? elf_image_data(image, elf_image_tag(image, DT_STRTAB), size, ELF_T_BYTE,
				     &image->strings_offset) :
		      NULL;
	if (data) {
		image->strings = data->d_buf;
		image->strings_size = size;
	}
}

void elf_image_open(int fd, struct elf_image *image)
{
	*image = (struct elf_image){ .fd = fd };
	struct stat status;
	elf_version(EV_CURRENT);
	image->size = fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0;
	image->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!image->elf || !gelf_getehdr(image->elf, &image->header)) {
		image->defect = "it is truncated, or its header is malformed";
		image->is_truncated = true;
		return;
	}
	read_segments(image);
	if (!image->defect)
		read_dynamic(image);
}

void elf_image_close(struct elf_image *image)
{
	elf_end(image->elf);
	close_indirect(&image->fd);
	free(image->segments.items);
	free(image->dynamic.items);
}

bool elf_image_section(const struct elf_image *image, const char *name, GElf_Shdr *section)
{
	size_t names;
	if (!image->elf || elf_getshdrstrndx(image->elf, &names) < 0)
		return false;
	for (Elf_Scn *at = NULL; (at = elf_nextscn(image->elf, at)) && gelf_getshdr(at, section);)
		if (section->sh_type == SHT_PROGBITS &&
		    strcmp(elf_strptr(image->elf, names, section->sh_name) ?: "", name) == 0)
			return section->sh_offset <= image->size &&
			       section->sh_size <= image->size - section->sh_offset;
	return false;
}

bool elf_image_section_contains(const struct elf_image *image, const char *section,
				const char *text)
{
	GElf_Shdr header;
	return elf_image_section(image, section, &header) &&
	       file_range_contains(image->fd, header.sh_offset, header.sh_size, text);
}
