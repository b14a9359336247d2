#include "bundler/elf/facts.h"

#include "common/base/files.h"
#include "common/format/launch.h"
#include "common/system/machines.h"

#include <limits.h>
#include <string.h>

/* Far above any real file; they keep a chain that loops or lies from costing time. */
enum { MAX_VERSION_RECORDS = 4096, MAX_NEEDS = 8192 };

struct reading {
	struct elf_image *image;
	struct elf_facts *facts;
	struct pool *pool;
};

bool elf_has_magic(int fd)
{
	char magic[SELFMAG];
	return read_exactly(fd, magic, sizeof magic, 0) == 0 && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

static const char *copy_string(const struct reading *reading, uint64_t index)
{
	return pool_keep(reading->pool, xstrndup(elf_image_string(reading->image, index), 1 << 16));
}

/* The version records are alike in both classes, and foreign byte orders never get here. */
static bool read_record(struct elf_image *image, uint64_t address, void *record, size_t size,
			uint64_t *offset)
{
	const Elf_Data *data = elf_image_data(image, address, size, ELF_T_BYTE, offset);
	return data && memcpy(record, data->d_buf, size);
}

void elf_each_version_source(struct elf_image *image, version_source_visitor *visit, void *context)
{
	uint64_t address = elf_image_tag(image, DT_VERNEED), offset;
	GElf_Verneed record;
	for (int i = 0; address && i < MAX_VERSION_RECORDS &&
			read_record(image, address, &record, sizeof record, &offset);
	     i++) {
		visit(context, &record, address, offset);
		address = record.vn_next ? address + record.vn_next : 0;
	}
}

static void read_needed_versions(void *context, const GElf_Verneed *record, uint64_t address,
				 uint64_t offset)
{
	const struct reading *reading = context;
	const char *library = copy_string(reading, record->vn_file);
	GElf_Vernaux version = { .vna_next = record->vn_aux };
	while (version.vna_next && reading->facts->version_needs.count < MAX_VERSION_RECORDS) {
		address += version.vna_next;
		if (!read_record(reading->image, address, &version, sizeof version, NULL))
			return;
		vector_push(&reading->facts->version_needs,
			    (struct version_need){ library, copy_string(reading, version.vna_name),
						   version.vna_flags & VER_FLG_WEAK });
	}
}

static void read_defined_versions(const struct reading *reading)
{
	uint64_t address = elf_image_tag(reading->image, DT_VERDEF);
	GElf_Verdef record;
	GElf_Verdaux name;
	while (address && reading->facts->versions.count < MAX_VERSION_RECORDS &&
	       read_record(reading->image, address, &record, sizeof record, NULL) &&
	       read_record(reading->image, address + record.vd_aux, &name, sizeof name, NULL)) {
		vector_push(&reading->facts->versions, copy_string(reading, name.vda_name));
		address = record.vd_next ? address + record.vd_next : 0;
	}
}

static void read_dynamic_entry(const struct reading *reading, int64_t tag, uint64_t value)
{
	struct elf_facts *facts = reading->facts;
	if (tag == DT_NEEDED || tag == DT_FILTER || tag == DT_AUXILIARY)
		vector_push(&facts->needs, (struct elf_need){ copy_string(reading, value), tag });
	else if (tag == DT_SONAME)
		facts->soname = copy_string(reading, value);
	else if (tag == DT_RPATH)
		facts->rpath = copy_string(reading, value);
	else if (tag == DT_RUNPATH)
		facts->runpath = copy_string(reading, value);
}

static void read_interpreter(const struct reading *reading)
{
	const GElf_Phdr *segment = elf_image_segment(reading->image, PT_INTERP);
	if (!segment)
		return;
	char path[PATH_MAX];
	if (segment->p_filesz < 2 || segment->p_filesz > sizeof path ||
	    read_exactly(reading->image->fd, path, segment->p_filesz, segment->p_offset) < 0 ||
	    path[segment->p_filesz - 1] != '\0')
		reading->image->defect = "its interpreter's name is malformed";
	else
		reading->facts->interpreter = pool_copy(reading->pool, path);
}

static void read_properties(struct cursor properties, struct elf_facts *facts)
{
	while (properties.left) {
		uint32_t type = cursor_u32(&properties), size = cursor_u32(&properties);
		struct cursor value = cursor_take(&properties, size);
		properties = cursor_at(properties, -size % facts->word_size);
		for (uint32_t levels = type == GNU_PROPERTY_X86_ISA_1_NEEDED ? cursor_u32(&value) :
									       0,
			      level = 1;
		     levels; levels >>= 1)
			facts->processor_level = (uint8_t)level++;
	}
}

static void read_notes(const struct elf_image *image, const GElf_Phdr *segment,
		       struct elf_facts *facts)
{
	Elf_Data *data =
		elf_getdata_rawchunk(image->elf, (int64_t)segment->p_offset, segment->p_filesz,
				     segment->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
	GElf_Nhdr note;
	for (size_t at = 0, name, content;
	     data && (at = gelf_getnote(data, at, &note, &name, &content));) {
		const uint8_t *bytes = data->d_buf;
		struct cursor fields = { .at = bytes + content, .left = note.n_descsz };
		if (note.n_namesz != sizeof ELF_NOTE_GNU ||
		    memcmp(bytes + name, ELF_NOTE_GNU, note.n_namesz) != 0)
			continue;
		if (note.n_type == NT_GNU_PROPERTY_TYPE_0)
			read_properties(fields, facts);
		if (note.n_type == NT_GNU_ABI_TAG && cursor_u32(&fields) == ELF_NOTE_OS_LINUX)
			for (int part = 0; part < 3; part++)
				facts->least_kernel =
					facts->least_kernel << 8 | (cursor_u32(&fields) & 255);
	}
}

static void read_demands(const struct elf_image *image, struct elf_facts *facts)
{
	vector_each (segment, &image->segments)
		if (segment->p_type == PT_NOTE)
			read_notes(image, segment, facts);
	const GElf_Phdr *stack = elf_image_segment(image, PT_GNU_STACK);
	facts->wants_executable_stack = !stack || (stack->p_flags & PF_X);
	if (stack)
		facts->stack_flags_at =
			image->header.e_phoff +
			(uint64_t)(stack - image->segments.items) * image->header.e_phentsize +
			(facts->word_size == 8 ? offsetof(Elf64_Phdr, p_flags) :
						 offsetof(Elf32_Phdr, p_flags));
	facts->binds_now = (elf_image_tag(image, DT_FLAGS) & DF_BIND_NOW) ||
			   (elf_image_tag(image, DT_FLAGS_1) & DF_1_NOW);
}

/* The usual start files bring a tiny .init section and one entry of the array. */
static bool has_constructors(const struct elf_image *image, size_t word_size)
{
	uint64_t init = elf_image_tag(image, DT_INIT),
		 count = elf_image_tag(image, DT_INIT_ARRAYSZ) / word_size;
	GElf_Shdr section;
	for (Elf_Scn *at = NULL;
	     init && (at = elf_nextscn(image->elf, at)) && gelf_getshdr(at, &section);)
		if (section.sh_addr == init && section.sh_size < 64)
			return count != 1;
	return init || count;
}

static void read_loading_facts(struct reading *reading)
{
	struct elf_image *image = reading->image;
	struct elf_facts *facts = reading->facts;
	if (image->dynamic.count > MAX_NEEDS) {
		image->defect = "its dynamic section is implausibly long";
		return;
	}
	read_interpreter(reading);
	read_demands(image, facts);
	facts->has_constructors = has_constructors(image, facts->word_size);
	vector_each (entry, &image->dynamic)
		read_dynamic_entry(reading, entry->d_tag, entry->d_un.d_val);
	if (facts->runpath)
		facts->rpath = NULL;
	facts->is_pie = elf_image_tag(image, DT_FLAGS_1) & DF_1_PIE;
	facts->no_default_folders = elf_image_tag(image, DT_FLAGS_1) & DF_1_NODEFLIB;
	elf_each_version_source(image, read_needed_versions, reading);
	read_defined_versions(reading);

	pool_adopt(reading->pool, &facts->needs);
	pool_adopt(reading->pool, &facts->version_needs);
	pool_adopt(reading->pool, &facts->versions);
}

/* Some vendors scramble these fields on purpose, which is no truncation. */
static bool lacks_its_end(const struct elf_image *image)
{
	const GElf_Ehdr *header = &image->header;
	return image->elf && header->e_shoff && header->e_shoff % 4 == 0 &&
	       header->e_shoff / 1024 < image->size && header->e_shstrndx < header->e_shnum &&
	       header->e_shentsize == gelf_fsize(image->elf, ELF_T_SHDR, 1, EV_CURRENT) &&
	       header->e_shoff + (uint64_t)header->e_shnum * header->e_shentsize > image->size;
}

const struct elf_facts *elf_facts_read(struct elf_image *image, struct pool *pool)
{
	struct elf_facts *facts = pool_new(pool, struct elf_facts);
	facts->machine = image->header.e_machine;
	facts->type = image->header.e_type;
	facts->has_entry_point = image->header.e_entry != 0;
	facts->lacks_its_end = lacks_its_end(image);
	facts->word_size = image->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	facts->little_endian = image->header.e_ident[EI_DATA] == ELFDATA2LSB;
	if (!image->defect && facts->little_endian)
		read_loading_facts(&(struct reading){ image, facts, pool });
	facts->defect = image->defect;
	facts->is_truncated = image->is_truncated;
	return facts;
}

bool elf_is_supported(const struct elf_facts *elf)
{
	return machine_name(elf->machine) && elf->little_endian &&
	       (elf->word_size == 4) == (elf->machine == EM_386);
}

bool elf_same_machine(const struct elf_facts *a, const struct elf_facts *b)
{
	return a->machine == b->machine && a->word_size == b->word_size;
}

const char *elf_machine_text(const struct elf_facts *elf)
{
	switch (elf->machine) {
	case EM_X86_64:
		return elf->word_size == 8 ? "x86-64" : "x32";
	case EM_386:
		return "i386";
	case EM_AARCH64:
		return "AArch64";
	case EM_ARM:
		return "32-bit Arm";
	case EM_RISCV:
		return "RISC-V";
	case EM_PPC:
	case EM_PPC64:
		return "PowerPC";
	case EM_S390:
		return "IBM Z";
	default:
		return "another processor";
	}
}

bool elf_is_library(const struct elf_facts *elf)
{
	return elf->type == ET_DYN && !elf->is_pie && (elf->soname || !elf->interpreter);
}
