#include "bundler/elf/facts.h"

#include "bundler/elf/notes.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/machines.h"

#include <limits.h>
#include <string.h>

/* Far above any real file. They limit the time and memory that a forged one can cost. */
enum { MAX_DYNAMIC_ENTRIES = 8192, MAX_STRING_LENGTH = 1 << 16 };

/* The facts outlive the file's mapping. */
static const char *copy_string(struct pool *pool, const char *text)
{
	return pool_keep(pool, xstrndup(text, MAX_STRING_LENGTH));
}

static void read_names(const struct elf_file *file, struct elf_facts *facts, struct pool *pool)
{
	for (size_t i = 0; i < file->dynamic_count; i++) {
		Elf64_Dyn entry = elf_dynamic_at(file, i);
		int64_t tag = entry.d_tag;
		if (!elf_tag_is_need(tag) && tag != DT_SONAME && tag != DT_RPATH &&
		    tag != DT_RUNPATH)
			continue;
		const char *text = elf_string(file->strings, entry.d_un.d_val);
		if (!text) {
			facts->defect = ELF_MALFORMED_DYNAMIC;
			continue;
		}
		text = copy_string(pool, text);
		if (tag == DT_SONAME)
			facts->soname = text;
		else if (tag == DT_RPATH)
			facts->rpath = text;
		else if (tag == DT_RUNPATH)
			facts->runpath = text;
		else
			vector_push(&facts->needs, (struct elf_need){ .name = text, .tag = tag });
	}
	if (facts->runpath)
		facts->rpath = NULL;
}

static void read_versions(const struct elf_file *file, struct elf_facts *facts, struct pool *pool)
{
	if (!elf_list_needed_versions(file, &facts->version_needs) ||
	    !elf_list_defined_versions(file, true, &facts->versions))
		facts->defect = ELF_MALFORMED_DYNAMIC;
	vector_each (need, &facts->version_needs) {
		need->library = copy_string(pool, need->library);
		need->version = copy_string(pool, need->version);
	}
	vector_each (version, &facts->versions)
		*version = copy_string(pool, *version);
}

static void read_interpreter(const struct elf_file *file, struct elf_facts *facts,
			     struct pool *pool)
{
	Elf64_Phdr segment;
	if (!elf_find_segment(file, PT_INTERP, &segment, NULL))
		return;
	struct cursor name = elf_segment_bytes(file, &segment);
	if (name.left >= 2 && name.left <= PATH_MAX && name.at[0] && !name.at[name.left - 1]) {
		facts->interpreter = pool_copy(pool, (const char *)name.at);
		return;
	}
	/* Only the kernel reads the name, so a library loads whatever it holds. In some builds of
	 * Qt 5 it is empty. */
	if (!elf_is_library(facts))
		facts->defect = "its interpreter's name is malformed";
}

static void read_stack(const struct elf_file *file, struct elf_facts *facts)
{
	Elf64_Phdr stack;
	uint64_t header_offset;
	if (!elf_find_segment(file, PT_GNU_STACK, &stack, &header_offset)) {
		/* Only on x86 is the stack executable by default. */
		facts->wants_executable_stack =
			facts->machine == EM_X86_64 || facts->machine == EM_386;
		return;
	}
	facts->wants_executable_stack = stack.p_flags & PF_X;
	if (file->word_size == 8)
		facts->stack_flags_at = header_offset + offsetof(Elf64_Phdr, p_flags);
	else
		facts->stack_flags_at = header_offset + offsetof(Elf32_Phdr, p_flags);
}

static bool has_constructors(const struct elf_file *file)
{
	enum { SMALL_INIT_SECTION = 64 };
	uint64_t init = elf_tag(file, DT_INIT);
	uint64_t array_length = elf_tag(file, DT_INIT_ARRAYSZ) / file->word_size;
	if (!init)
		return array_length > 0;
	/* The compiler's start files bring a small .init section and one entry of the array. */
	for (size_t i = 1; i < file->section_count; i++) {
		Elf64_Shdr section = elf_section_at(file, i);
		if (section.sh_addr == init && section.sh_size < SMALL_INIT_SECTION)
			return array_length != 1;
	}
	return true;
}

static void read_loading_facts(const struct elf_file *file, struct elf_facts *facts,
			       struct pool *pool)
{
	if (file->dynamic_count > MAX_DYNAMIC_ENTRIES) {
		facts->defect = "its dynamic section is implausibly long";
		return;
	}
	uint64_t flags = elf_tag(file, DT_FLAGS_1);
	facts->is_pie = flags & DF_1_PIE;
	facts->no_default_folders = flags & DF_1_NODEFLIB;
	facts->binds_now = (flags & DF_1_NOW) || (elf_tag(file, DT_FLAGS) & DF_BIND_NOW);
	facts->has_constructors = has_constructors(file);
	struct gnu_notes notes = gnu_notes_read(file);
	facts->least_kernel = notes.least_kernel;
	facts->processor_level = notes.processor_level;
	read_stack(file, facts);
	read_interpreter(file, facts, pool);
	read_names(file, facts, pool);
	read_versions(file, facts, pool);
}

static bool lacks_its_end(const struct elf_file *file)
{
	const Elf64_Ehdr *header = &file->header;
	/* Some vendors scramble these fields on purpose, which is no truncation. */
	bool is_plausible = header->e_shoff && header->e_shoff % 4 == 0 &&
			    header->e_shoff / 1024 < file->bytes.left &&
			    header->e_shstrndx < header->e_shnum &&
			    header->e_shentsize == ELF_SIZE_OF(file->word_size, Shdr);
	uint64_t table_size = (uint64_t)header->e_shnum * header->e_shentsize;
	return is_plausible && header->e_shoff + table_size > file->bytes.left;
}

const struct elf_facts *elf_facts_read(const struct elf_image *image, struct pool *pool)
{
	const struct elf_file *file = &image->file;
	struct elf_facts *facts = pool_new(pool, struct elf_facts);
	*facts = (struct elf_facts){
		.defect = file->defect,
		.is_truncated = file->is_truncated,
		.machine = file->header.e_machine,
		.type = file->header.e_type,
		.word_size = file->word_size,
		.little_endian = file->little_endian,
		.has_entry_point = file->header.e_entry != 0,
		.lacks_its_end = lacks_its_end(file),
	};
	pool_adopt(pool, &facts->needs);
	pool_adopt(pool, &facts->version_needs);
	pool_adopt(pool, &facts->versions);
	if (!file->defect && file->little_endian)
		read_loading_facts(file, facts, pool);
	return facts;
}

bool elf_tag_is_need(int64_t tag)
{
	return tag == DT_NEEDED || tag == DT_FILTER || tag == DT_AUXILIARY;
}

bool elf_is_supported(const struct elf_facts *elf)
{
	const struct machine *machine = machine_find(elf->machine);
	return machine && elf->little_endian && elf->word_size == machine->word_size;
}

bool elf_same_machine(const struct elf_facts *a, const struct elf_facts *b)
{
	return a->machine == b->machine && a->word_size == b->word_size;
}

/* Machines that holdall only names, in its refusals. */
static const char *unsupported_machine_text(uint16_t number)
{
	switch (number) {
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
		return "another CPU";
	}
}

const char *elf_machine_text(const struct elf_facts *elf)
{
	if (elf->machine == EM_X86_64 && elf->word_size == 4)
		return "x32";
	const struct machine *machine = machine_find(elf->machine);
	return machine ? machine->title : unsupported_machine_text(elf->machine);
}

bool elf_is_library(const struct elf_facts *elf)
{
	return elf->type == ET_DYN && !elf->is_pie && (elf->soname || !elf->interpreter);
}

bool elf_is_musl_program(const struct elf_facts *elf)
{
	return elf->interpreter && text_after(path_name(elf->interpreter), "ld-musl");
}
