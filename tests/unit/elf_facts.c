#include "tests/support/unit.h"

#include "bundler/elf/interpreter_slot.h"
#include "tests/unit/support/elf_sample.h"

#define WITH_INTERPRETER(declaration, text) \
	"const char " declaration " __attribute__((section(\".interp\"))) = \"" text "\";"

TEST(a_program_tells_how_it_is_loaded)
{
	const struct elf_facts *facts =
		elf_sample_build(PROGRAM_SOURCE,
				 "-fPIE -pie -Wl,-z,now,--disable-new-dtags,-rpath,/a:/b")
			->facts;
	CHECK(elf_is_supported(facts) && !elf_is_library(facts));
	CHECK(facts->is_pie && facts->binds_now && facts->has_entry_point);
	CHECK(!facts->wants_executable_stack && !facts->has_constructors);
	CHECK_TEXT(facts->interpreter, "/lib64/ld-linux-x86-64.so.2");
	CHECK_TEXT(facts->rpath, "/a:/b");
	CHECK_TEXT(facts->runpath, NULL);
	CHECK_TEXT(facts->needs.items[0].name, "libc.so.6");
}

TEST(notes_give_the_least_kernel_and_processor)
{
	const char *variants[] = { "-Wl,-z,x86-64-v3", "-Wl,-z,x86-64-v3 -m32" };
	for (size_t i = 0; i < COUNT(variants); i++) {
		const struct elf_facts *facts =
			elf_sample_build(PROGRAM_SOURCE, variants[i])->facts;
		CHECK_NUMBER(facts->least_kernel, 0x030200);
		CHECK_NUMBER(facts->processor_level, 3);
	}
}

TEST(the_stack_flags_can_be_patched_where_the_facts_say)
{
	const char *variants[] = { "-z execstack", "-z execstack -m32" };
	for (size_t i = 0; i < COUNT(variants); i++) {
		struct elf_sample *sample = elf_sample_build(PROGRAM_SOURCE, variants[i]);
		CHECK(sample->facts->wants_executable_stack);
		elf_sample_patch(sample, sample->facts->stack_flags_at, PF_R | PF_W, 4);
		CHECK(!sample->facts->wants_executable_stack);
	}
}

TEST(without_stack_flags_only_x86_wants_an_executable_stack)
{
	struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS);
	elf_sample_patch(sample, sample->facts->stack_flags_at - offsetof(Elf64_Phdr, p_flags),
			 PT_NULL, 4);
	CHECK(sample->facts->wants_executable_stack);
	elf_sample_patch(sample, offsetof(Elf64_Ehdr, e_machine), EM_AARCH64, 2);
	CHECK(!sample->facts->wants_executable_stack);
}

TEST(a_constructor_is_seen_and_assumed_without_sections)
{
	const char *source = "__attribute__((constructor)) void start(void) {}";
	CHECK(elf_sample_build(source, LIBRARY_FLAGS)->facts->has_constructors);
	struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS);
	CHECK(!sample->facts->has_constructors);
	elf_sample_strip_sections(sample);
	CHECK(sample->facts->has_constructors);
}

TEST(a_librarys_interpreter_may_be_empty_or_unfinished)
{
	const char *sources[] = {
		WITH_INTERPRETER("name[]", ""),
		WITH_INTERPRETER("name[8]", ""),
		WITH_INTERPRETER("name[2]", "/a"),
	};
	for (size_t i = 0; i < COUNT(sources); i++) {
		const struct elf_sample *sample = elf_sample_build(sources[i], LIBRARY_FLAGS);
		CHECK(elf_image_segment(&sample->image, PT_INTERP));
		CHECK_TEXT(sample->facts->defect, NULL);
		CHECK_TEXT(sample->facts->interpreter, NULL);
		CHECK(elf_is_library(sample->facts));
	}
}

TEST(a_programs_interpreter_may_not_be_empty)
{
	const char *variants[] = { "-Wl,--dynamic-linker= -fPIE -pie",
				   "-Wl,--dynamic-linker= -no-pie" };
	for (size_t i = 0; i < COUNT(variants); i++)
		CHECK_TEXT(elf_sample_build(PROGRAM_SOURCE, variants[i])->facts->defect,
			   "its interpreter's name is malformed");
}

TEST(a_name_or_a_version_record_outside_its_table_is_a_defect)
{
	const int64_t tags[] = { DT_NEEDED, DT_VERNEED };
	for (size_t i = 0; i < COUNT(tags); i++) {
		struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS);
		elf_sample_set_tag(sample, tags[i], 1 << 30);
		CHECK_TEXT(sample->facts->defect, ELF_MALFORMED_DYNAMIC);
	}
}

TEST(a_machine_is_supported_only_with_its_word_size)
{
	struct elf_facts facts = { .machine = EM_X86_64, .word_size = 4, .little_endian = true };
	CHECK(!elf_is_supported(&facts));
	CHECK_TEXT(elf_machine_text(&facts), "x32");
	facts.machine = EM_386;
	CHECK(elf_is_supported(&facts));
	CHECK_TEXT(elf_machine_text(&facts), "i386");
	facts.machine = EM_ARM;
	CHECK(!elf_is_supported(&facts));
	CHECK_TEXT(elf_machine_text(&facts), "32-bit Arm");
}

TEST(the_interpreters_slot_is_padding_that_no_segment_holds)
{
	const struct elf_sample *sample = elf_sample_build(PROGRAM_SOURCE, "-Wl,-z,separate-code");
	const struct elf_file *file = &sample->image.file;
	struct slot slot = interpreter_slot_find(&sample->image);
	CHECK(slot.size >= 1024 && slot.may_append);
	for (size_t i = 0; i < slot.size; i++)
		CHECK_NUMBER(sample->data[slot.offset + i], 0);
	for (size_t i = 0; i < file->segment_count; i++) {
		Elf64_Phdr segment = elf_segment_at(file, i);
		CHECK(slot.offset + slot.size <= segment.p_offset ||
		      slot.offset >= segment.p_offset + segment.p_filesz);
	}
	struct cursor segment_header = cursor_at(file->bytes, slot.segment_header);
	CHECK_NUMBER(cursor_u32(&segment_header), PT_INTERP);
	struct cursor section_offset =
		cursor_at(file->bytes, slot.section_header + offsetof(Elf64_Shdr, sh_offset));
	struct cursor name = cursor_at(file->bytes, cursor_u64(&section_offset));
	CHECK_TEXT(cursor_string(&name), sample->facts->interpreter);
}
