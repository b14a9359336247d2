#include "tests/support/unit.h"

#include "common/elf/ld_cache.h"
#include "tests/unit/support/record_builder.h"

#include <elf.h>

enum { FOR_X86_64 = 0x0303, FOR_I386 = 0x0003 };

static const char strings[] = "libz.so.1\0/tuned/libz.so.1\0/64/libz.so.1\0/32/libz.so.1";
enum { NAME_AT = 0, TUNED_AT = 10, WIDE_AT = 27, NARROW_AT = 41 };

static const struct {
	uint32_t flags;
	uint32_t path_at;
	uint64_t features;
} entries[] = {
	{ .flags = FOR_I386, .path_at = NARROW_AT },
	{ .flags = FOR_X86_64, .path_at = TUNED_AT, .features = 1ULL << 62 },
	{ .flags = FOR_X86_64, .path_at = WIDE_AT },
};

static void add_new_format(byte_buffer *file)
{
	byte_buffer_append(file, "glibc-ld.so.cache1.1", 20);
	add_number(file, COUNT(entries), 4);
	byte_buffer_append(file, (uint8_t[24]){ 0 }, 24);
	size_t strings_at = 48 + 24 * COUNT(entries);
	for (size_t i = 0; i < COUNT(entries); i++) {
		add_number(file, entries[i].flags, 4);
		add_number(file, strings_at + NAME_AT, 4);
		add_number(file, strings_at + entries[i].path_at, 4);
		add_number(file, 0, 4);
		add_number(file, entries[i].features, 8);
	}
	byte_buffer_append(file, strings, sizeof strings);
}

/* With one entry, which gives the 32-bit path to x86-64 so that the formats can be told apart. */
static void add_old_entries(byte_buffer *file)
{
	byte_buffer_append(file, "ld.so-1.7.0", 12);
	add_number(file, 1, 4);
	add_number(file, FOR_X86_64, 4);
	add_number(file, NAME_AT, 4);
	add_number(file, NARROW_AT, 4);
}

static const char *find_zlib(const byte_buffer *file, uint32_t machine)
{
	return ld_cache_find(ld_cache_parse(cursor_of(file)), machine, "libz.so.1");
}

TEST(each_machine_gets_its_baseline_build)
{
	cleanup_vector byte_buffer file = { 0 };
	add_new_format(&file);
	CHECK_TEXT(find_zlib(&file, EM_X86_64), "/64/libz.so.1");
	CHECK_TEXT(find_zlib(&file, EM_386), "/32/libz.so.1");
	CHECK_TEXT(find_zlib(&file, EM_AARCH64), NULL);
	CHECK_TEXT(find_zlib(&file, EM_RISCV), NULL);
	CHECK_TEXT(ld_cache_find(ld_cache_parse(cursor_of(&file)), EM_386, "libz.so"), NULL);
}

TEST(the_old_format_is_read)
{
	cleanup_vector byte_buffer file = { 0 };
	add_old_entries(&file);
	byte_buffer_append(&file, strings, sizeof strings);
	CHECK_TEXT(find_zlib(&file, EM_X86_64), "/32/libz.so.1");
}

TEST(the_new_format_wins_where_it_follows_the_old)
{
	cleanup_vector byte_buffer file = { 0 };
	add_old_entries(&file);
	add_number(&file, 0, 4);
	add_new_format(&file);
	CHECK_TEXT(find_zlib(&file, EM_X86_64), "/64/libz.so.1");
}

TEST(a_cache_that_is_cut_anywhere_gives_no_part_of_a_path)
{
	cleanup_vector byte_buffer file = { 0 };
	add_new_format(&file);
	while (file.count > 0) {
		file.count--;
		CHECK_TEXT(find_zlib(&file, EM_386), NULL);
	}
}
