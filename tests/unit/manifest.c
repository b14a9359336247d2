#include "tests/support/unit.h"

#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "tests/unit/support/record_builder.h"

static const uint64_t FILE_SIZE = 100;
enum { FILE_INDEX = 2 };

static byte_buffer records;
static struct manifest manifest;
static struct error err;

/* Three entries, the last of them the file "a/file". */
static void start_records(void)
{
	records.count = 0;
	add_record(&records, RECORD_REASON, "4s", NO_ENTRY, "asked for");
	add_record(&records, RECORD_FOLDER, "4s", 0, TREE_PRIVATE);
	add_record(&records, RECORD_FOLDER, "4s", 0, "a");
	add_record(&records, RECORD_FILE, "4s18d", 0, "a/file", ENTRY_EXECUTABLE, FILE_SIZE, 7);
}

/* Ends the records with a frame of that many entries. */
static int parse_with_group(unsigned count)
{
	add_record(&records, RECORD_FRAME, "14444", FRAME_GROUP, 50, 2048, 0, count);
	manifest_free(&manifest);
	return manifest_parse(cursor_of(&records), &manifest, &err);
}

static bool is_damaged_with_group(unsigned count)
{
	return parse_with_group(count) < 0 && err.kind == ERROR_BUNDLE_DAMAGED;
}

TEST(a_copy_takes_its_originals_size_and_digest_and_no_room)
{
	start_records();
	add_record(&records, RECORD_LINK, "4ss", 0, "a/link", "../b");
	add_record(&records, RECORD_COPY, "4s4", 0, "b", FILE_INDEX);
	CHECK_NUMBER(parse_with_group(4), 0);
	const struct entry *copy = manifest_find(&manifest, "b");
	CHECK(copy && copy->size == FILE_SIZE && copy->digest->bytes[31] == 7);
	CHECK_NUMBER(copy->flags, ENTRY_EXECUTABLE);
	CHECK_NUMBER(manifest.tree_size, FILE_SIZE);
	CHECK(!manifest_find(&manifest, "a/absent"));
}

TEST(a_plain_path_has_only_real_names)
{
	CHECK(manifest_path_is_plain("a/.../..b"));
	const char *paths[] = { "", "/a", "a/", "a//b", ".", "a/./b", "a/.." };
	for (size_t i = 0; i < COUNT(paths); i++)
		CHECK(!manifest_path_is_plain(paths[i]));
	cleanup_free char *long_name = xformat("%0256d", 0);
	CHECK(!manifest_path_is_plain(long_name));
	CHECK(manifest_path_is_plain(long_name + 1));
}

TEST(an_entry_comes_once_in_order_and_inside_a_folder)
{
	start_records();
	add_record(&records, RECORD_FOLDER, "4s", 0, "a/later");
	CHECK_NUMBER(parse_with_group(4), 0);
	const char *paths[] = { "a/file", "a/earlier", "a/file/inside", "b/orphan" };
	for (size_t i = 0; i < COUNT(paths); i++) {
		start_records();
		add_record(&records, RECORD_FOLDER, "4s", 0, paths[i]);
		CHECK(is_damaged_with_group(4));
	}
}

TEST(a_link_stays_inside_the_tree)
{
	const char *targets[] = { "/etc/passwd", "../../outside", "file/../../.." };
	for (size_t i = 0; i < COUNT(targets); i++) {
		start_records();
		add_record(&records, RECORD_LINK, "4ss", 0, "a/link", targets[i]);
		CHECK(is_damaged_with_group(4));
	}
}

TEST(a_copy_names_an_earlier_file)
{
	const unsigned originals[] = { FILE_INDEX - 1, FILE_INDEX + 1, NO_ENTRY };
	for (size_t i = 0; i < COUNT(originals); i++) {
		start_records();
		add_record(&records, RECORD_COPY, "4s4", 0, "b", originals[i]);
		CHECK(is_damaged_with_group(3));
	}
}

TEST(a_slot_lies_within_its_file)
{
	start_records();
	add_record(&records, RECORD_SLOT, "4841", FILE_INDEX, FILE_SIZE - 10, 10, 0);
	CHECK_NUMBER(parse_with_group(3), 0);
	start_records();
	add_record(&records, RECORD_SLOT, "4841", FILE_INDEX, FILE_SIZE - 10, 11, 0);
	CHECK(is_damaged_with_group(3));
}

TEST(the_frames_give_each_entry_exactly_once)
{
	start_records();
	CHECK(is_damaged_with_group(2));
	start_records();
	CHECK(is_damaged_with_group(4));
}

TEST(the_slices_of_a_large_file_add_up_to_its_size)
{
	for (unsigned second = 39; second <= 41; second++) {
		start_records();
		add_record(&records, RECORD_FILE, "4s18d", 0, "large", ENTRY_LARGE, FILE_SIZE, 1);
		add_record(&records, RECORD_FRAME, "14444", FRAME_SLICE, 20, 60, 3, 0);
		add_record(&records, RECORD_FRAME, "14444", FRAME_SLICE, 20, second, 3, 0);
		CHECK_NUMBER(is_damaged_with_group(3), second != 40);
	}
}
