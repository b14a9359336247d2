#include "tests/support/unit.h"

#include "tests/unit/support/elf_sample.h"

static void check_library(const char *flags, uint8_t word_size, uint16_t machine)
{
	const struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, flags);
	const struct elf_file *file = &sample->image.file;
	CHECK_TEXT(file->defect, NULL);
	CHECK_NUMBER(file->word_size, word_size);
	CHECK_NUMBER(file->header.e_machine, machine);
	CHECK_TEXT(elf_string(file->strings, elf_tag(file, DT_SONAME)), "libgreet.so.1");
	CHECK_NUMBER(elf_tag(file, DT_RUNPATH), 0);
	CHECK(elf_image_segment(&sample->image, PT_DYNAMIC));
	CHECK(!elf_image_segment(&sample->image, PT_INTERP));

	Elf64_Shdr section;
	CHECK(elf_find_section(file, ".rodata", &section));
	struct cursor loaded = elf_bytes_at(file, section.sh_addr);
	CHECK_NUMBER(elf_offset_of(file, loaded), section.sh_offset);
	CHECK_TEXT(cursor_string(&loaded), "hello, sample");
	CHECK(!elf_find_section(file, ".rodat", &section));
	CHECK(!elf_find_section(file, ".bss", &section));
}

TEST(both_word_sizes_are_read_wherever_they_are_loaded)
{
	check_library(LIBRARY_FLAGS "-Wl,-soname,libgreet.so.1,-Ttext-segment=0x70000", 8,
		      EM_X86_64);
	check_library(LIBRARY_FLAGS "-Wl,-soname,libgreet.so.1 -m32", 4, EM_386);
}

TEST(a_text_is_sought_in_the_named_section)
{
	const struct elf_image *image = &elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS)->image;
	CHECK(elf_image_section_contains(image, ".rodata", "hello, sample"));
	CHECK(!elf_image_section_contains(image, ".rodata", "goodbye"));
	CHECK(!elf_image_section_contains(image, ".absent", "hello, sample"));
}

TEST(a_file_is_truncated_exactly_if_it_lacks_a_loaded_byte)
{
	const struct elf_file *whole =
		&elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS)->image.file;
	uint64_t loaded_end = 0;
	for (size_t i = 0; i < whole->segment_count; i++) {
		Elf64_Phdr segment = elf_segment_at(whole, i);
		if (segment.p_type == PT_LOAD)
			loaded_end = segment.p_offset + segment.p_filesz;
	}
	for (size_t size = 0; size < whole->bytes.left; size++) {
		struct elf_file cut = elf_file_parse(cursor_slice(whole->bytes, 0, size));
		CHECK_NUMBER(cut.is_truncated, size < loaded_end);
		CHECK_NUMBER(cut.defect != NULL, size < loaded_end);
		CHECK_NUMBER(cut.section_count, 0);
	}
}

TEST(offsets_that_would_overflow_lead_nowhere)
{
	struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS);
	const struct elf_file *file = &sample->image.file;
	CHECK(elf_bytes_at(file, UINT64_MAX).failed);
	CHECK_TEXT(elf_string(file->strings, UINT64_MAX), NULL);
	elf_sample_patch(sample, offsetof(Elf64_Ehdr, e_shoff), UINT64_MAX - 8, 8);
	CHECK(!file->defect && file->section_count == 0);
	elf_sample_patch(sample, offsetof(Elf64_Ehdr, e_phoff), UINT64_MAX - 8, 8);
	CHECK(file->is_truncated && file->segment_count == 0);
}

TEST(a_string_table_must_lie_within_its_segment)
{
	struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS);
	elf_sample_set_tag(sample, DT_STRSZ, 1 << 13);
	CHECK_TEXT(sample->image.file.defect, ELF_MALFORMED_DYNAMIC);
	CHECK(!sample->image.file.is_truncated);
}

TEST(a_string_must_end_within_its_table)
{
	CHECK_TEXT(elf_string(BYTES("\0one\0two"), 2), "ne");
	CHECK_TEXT(elf_string(BYTES("\0one\0two"), 5), NULL);
}

TEST(an_object_file_has_no_program_headers)
{
	CHECK_TEXT(elf_sample_build(GREETING_SOURCE, "-c")->facts->defect,
		   "it has no program headers");
}

TEST(a_big_endian_file_tells_its_machine)
{
	uint8_t header[sizeof(Elf64_Ehdr)] = ELFMAG;
	header[EI_CLASS] = ELFCLASS64;
	header[EI_DATA] = ELFDATA2MSB;
	header[EI_VERSION] = EV_CURRENT;
	header[offsetof(Elf64_Ehdr, e_type) + 1] = ET_EXEC;
	header[offsetof(Elf64_Ehdr, e_machine) + 1] = EM_S390;
	struct elf_file file =
		elf_file_parse((struct cursor){ .at = header, .left = sizeof header });
	CHECK(!file.little_endian);
	CHECK_NUMBER(file.header.e_type, ET_EXEC);
	CHECK_NUMBER(file.header.e_machine, EM_S390);
}
