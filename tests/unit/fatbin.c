#include "tests/support/unit.h"

#include "bundler/elf/fatbin.h"
#include "tests/unit/support/record_builder.h"

#include <fcntl.h>
#include <string.h>
#include <zstd.h>

enum { PTX = 1, SASS = 2 };
enum { COMPRESSED = 0x8000, SUFFIX_A = 0x100000, SUFFIX_F = 0x200000 };

#define EMPTY_CUBIN "\177ELF tools, release 13.1, "
#define CUBIN EMPTY_CUBIN ".text.kernel"

struct gpu_code {
	unsigned kind;
	unsigned capability;
	unsigned ptx_version; /* 84 for 8.4 */
	unsigned flags;
	const char *content;
};

static byte_buffer section;
static struct cuda_file file;

/* Appends a container of one entry. */
static void add_code(struct gpu_code code)
{
	const char *content = code.content ? code.content : CUBIN;
	uint8_t stored[128] = { 0 };
	size_t compressed_size = 0;
	if (code.flags & COMPRESSED)
		compressed_size = ZSTD_compress(stored, sizeof stored, content, strlen(content), 1);
	else
		memcpy(stored, content, strlen(content) + 1);

	uint8_t header[64] = { 0 };
	store_number(header, code.kind, 2);
	store_number(header + 4, sizeof header, 4);
	store_number(header + 8, sizeof stored, 8);
	store_number(header + 16, compressed_size, 4);
	store_number(header + 24, code.ptx_version % 10, 2);
	store_number(header + 26, code.ptx_version / 10, 2);
	store_number(header + 28, code.capability, 4);
	store_number(header + 40, code.flags, 8);

	add_number(&section, 0xba55ed50, 4);
	add_number(&section, 1, 2);
	add_number(&section, 16, 2);
	add_number(&section, sizeof header + sizeof stored, 8);
	byte_buffer_append(&section, header, sizeof header);
	byte_buffer_append(&section, stored, sizeof stored);
}

static char *read_targets(void)
{
	CHECK(replace_file("section", section.items, section.count, 0600) == 0);
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, "section");
	file.version = 0;
	file.targets.count = 0;
	fatbin_read_range(fd, 0, section.count, &file);
	return cuda_targets_text(&file);
}

TEST(targets_are_listed_once_and_in_order_across_padding)
{
	add_code((struct gpu_code){ .kind = PTX, .capability = 75, .ptx_version = 84 });
	add_code((struct gpu_code){ .kind = SASS, .capability = 100, .flags = SUFFIX_F });
	add_number(&section, 0, 8);
	add_code((struct gpu_code){ .kind = SASS, .capability = 90, .flags = SUFFIX_A });
	add_code((struct gpu_code){ .kind = SASS, .capability = 90 });
	add_code((struct gpu_code){ .kind = SASS, .capability = 90 });
	CHECK_NEW_TEXT(read_targets(), "sm_90 sm_90a sm_100f compute_75");
	CHECK_NUMBER(file.version, 13010);
}

TEST(a_cubin_without_kernels_is_no_target_even_if_compressed)
{
	add_code((struct gpu_code){ .kind = SASS, .capability = 52, .content = EMPTY_CUBIN });
	add_code((struct gpu_code){
		.kind = SASS, .capability = 75, .flags = COMPRESSED, .content = EMPTY_CUBIN });
	add_code((struct gpu_code){ .kind = SASS, .capability = 80, .flags = COMPRESSED });
	CHECK_NEW_TEXT(read_targets(), "sm_80");
}

static uint32_t toolkit_of(unsigned ptx_version)
{
	section.count = 0;
	add_code((struct gpu_code){ .kind = PTX, .capability = 70, .ptx_version = ptx_version });
	CHECK_NEW_TEXT(read_targets(), "compute_70");
	return file.version;
}

TEST(the_version_of_ptx_gives_the_toolkit)
{
	CHECK_NUMBER(toolkit_of(62), 9020);
	CHECK_NUMBER(toolkit_of(63), 10000);
	CHECK_NUMBER(toolkit_of(78), 11080);
	CHECK_NUMBER(toolkit_of(85), 12050);
	CHECK_NUMBER(toolkit_of(87), 12080);
	CHECK_NUMBER(toolkit_of(90), 13000);
	CHECK_NUMBER(toolkit_of(50), 0);
}

TEST(a_section_that_is_not_understood_to_its_end_lists_no_target)
{
	add_code((struct gpu_code){ .kind = SASS, .capability = 80 });
	add_code((struct gpu_code){ .kind = SASS, .capability = 90 });
	section.count--;
	CHECK_NEW_TEXT(read_targets(), "");
}
