#include "tests/support/unit.h"

#include "bundler/elf/symbols.h"
#include "common/elf/dynamic.h"
#include "tests/unit/support/elf_sample.h"

#include <fcntl.h>

struct tally {
	string_list defined;
	string_list needed;
	string_list optional;
};

static void note_symbol(void *context, const struct elf_symbol *symbol)
{
	struct tally *tally = context;
	if (symbol->is_defined)
		vector_push(&tally->defined, symbol->name);
	else if (symbol->is_weak)
		vector_push(&tally->optional, symbol->name);
	else
		vector_push(&tally->needed, symbol->name);
}

static const struct tally *list_symbols(const struct elf_sample *sample)
{
	static struct tally tally;
	tally.defined.count = 0;
	tally.needed.count = 0;
	tally.optional.count = 0;
	elf_each_symbol(&sample->image, note_symbol, &tally);
	return &tally;
}

static void check_greeting_symbols(const struct elf_sample *sample)
{
	const struct tally *tally = list_symbols(sample);
	CHECK_NUMBER(tally->defined.count, 2);
	CHECK(string_list_has(&tally->defined, "greet") &&
	      string_list_has(&tally->defined, "counter"));
	CHECK_NEW_TEXT(string_list_join(&tally->needed, " "), "puts");
	CHECK(string_list_has(&tally->optional, "optional"));

	cleanup(dynamic_free) struct dynamic dynamic = { 0 };
	CHECK(dynamic_parse(sample->image.file.bytes, sample->facts->machine, &dynamic));
	CHECK(dynamic_defines(&dynamic, "greet") && dynamic_defines(&dynamic, "counter"));
	CHECK(!dynamic_defines(&dynamic, "puts") && !dynamic_defines(&dynamic, "gree"));
	cleanup_vector string_list imports = { 0 };
	dynamic_list_imports(&dynamic, &imports);
	CHECK_NEW_TEXT(string_list_join(&imports, " "), "puts");
}

TEST(symbols_are_found_by_either_hash_table_with_or_without_sections)
{
	const char *variants[] = {
		LIBRARY_FLAGS "-Wl,--hash-style=gnu",
		LIBRARY_FLAGS "-Wl,--hash-style=sysv",
		LIBRARY_FLAGS "-Wl,--hash-style=gnu -m32",
		LIBRARY_FLAGS "-Wl,--hash-style=sysv -m32",
	};
	for (size_t i = 0; i < COUNT(variants); i++) {
		struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, variants[i]);
		check_greeting_symbols(sample);
		elf_sample_strip_sections(sample);
		check_greeting_symbols(sample);
	}
}

TEST(a_file_that_exports_nothing_still_lists_its_imports)
{
	const struct tally *tally = list_symbols(
		elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS "-fvisibility=hidden"));
	CHECK_NUMBER(tally->defined.count, 0);
	CHECK_NEW_TEXT(string_list_join(&tally->needed, " "), "puts");
}

TEST(a_library_tells_its_needs_search_path_and_versions)
{
	CHECK(create_with_text_at(AT_FDCWD, "map", "V1 { greet; }; V2 { counter; } V1;") == 0);
	const struct elf_sample *sample = elf_sample_build(
		GREETING_SOURCE, LIBRARY_FLAGS "-Wl,--version-script=map,-rpath,/opt/lib");
	cleanup(dynamic_free) struct dynamic dynamic = { 0 };
	CHECK(dynamic_parse(sample->image.file.bytes, EM_X86_64, &dynamic));
	CHECK_NEW_TEXT(string_list_join(&dynamic.needs, " "), "libc.so.6");
	CHECK_TEXT(dynamic.search_path, "/opt/lib");
	CHECK_NEW_TEXT(string_list_join(&dynamic.versions, " "), "V1 V2");
	CHECK_NUMBER(dynamic.needed_versions.count, 1);
	CHECK_TEXT(dynamic.needed_versions.items[0].library, "libc.so.6");
	CHECK_TEXT(dynamic.needed_versions.items[0].version, "GLIBC_2.2.5");
	CHECK_NEW_TEXT(string_list_join(&sample->facts->versions, " "), "sample V1 V2");
}

TEST(only_a_sound_library_of_the_machine_is_taken)
{
	struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS);
	const struct cursor bytes = sample->image.file.bytes;
	struct dynamic dynamic;
	CHECK(!dynamic_parse(bytes, EM_386, &dynamic));
	CHECK(!dynamic_parse(cursor_slice(bytes, 0, 3000), EM_X86_64, &dynamic));
	CHECK(!dynamic_parse(BYTES("INPUT(libc.so.6)"), EM_X86_64, &dynamic));
	elf_sample_patch(sample, offsetof(Elf64_Ehdr, e_machine), EM_SPARC, 2);
	CHECK(!dynamic_parse(bytes, EM_SPARC, &dynamic));
	sample = elf_sample_build(PROGRAM_SOURCE, "-no-pie");
	CHECK(!dynamic_parse(sample->image.file.bytes, EM_X86_64, &dynamic));
}
