#include "tests/support/unit.h"

#include "bundler/elf/dynamic_section.h"
#include "bundler/elf/loader.h"
#include "tests/unit/support/elf_sample.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

/* Repairs a sample that lies one folder deep in the tree. */
static bool repair(struct elf_sample *sample, int64_t new_tag, const char *new_need)
{
	struct edits *edits = edits_new(&sample->pool);
	if (new_need)
		vector_push(&edits->new_needs, new_need);
	if (!dynamic_section_repair(&sample->image, 1, new_tag, edits))
		return false;
	edits_apply(edits, sample->data, sample->image.file.bytes.left, 0);
	elf_sample_reread(sample);
	CHECK_TEXT(sample->facts->defect, NULL);
	CHECK(!search_paths_need_repair(sample->facts, 1));
	return true;
}

TEST(a_search_path_stays_inside_if_it_starts_at_origin_and_never_climbs_out)
{
	CHECK(search_path_stays_inside("$ORIGIN", 0));
	CHECK(search_path_stays_inside("${ORIGIN}/../lib", 1));
	CHECK(search_path_stays_inside("$ORIGIN/a/./../b", 0));
	CHECK(!search_path_stays_inside("$ORIGIN//../../lib", 1));
	CHECK(!search_path_stays_inside("$ORIGINAL/lib", 9));
	CHECK(!search_path_stays_inside("/usr/lib", 9));
	CHECK(!search_path_stays_inside("", 9));
}

TEST(the_hosts_folders_leave_a_search_path)
{
	const char *variants[] = {
		LIBRARY_FLAGS "-Wl,--enable-new-dtags,-rpath,$ORIGIN/a:/opt:$ORIGIN/b:/usr/lib",
		LIBRARY_FLAGS "-Wl,--enable-new-dtags,-rpath,$ORIGIN/a::$ORIGIN/b -m32",
	};
	for (size_t i = 0; i < COUNT(variants); i++) {
		struct elf_sample *sample = elf_sample_build(GREETING_SOURCE, variants[i]);
		CHECK(search_paths_need_repair(sample->facts, 1));
		CHECK(repair(sample, 0, NULL));
		CHECK_TEXT(sample->facts->runpath, "$ORIGIN/a:$ORIGIN/b");
	}
}

TEST(a_search_path_goes_if_nothing_is_left_and_can_change_sides)
{
	struct elf_sample *sample =
		elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS "-Wl,-rpath,/opt");
	CHECK(repair(sample, 0, NULL));
	CHECK(!sample->facts->rpath && !sample->facts->runpath);
	sample = elf_sample_build(GREETING_SOURCE,
				  LIBRARY_FLAGS "-Wl,--enable-new-dtags,-rpath,$ORIGIN");
	CHECK(repair(sample, DT_RPATH, NULL));
	CHECK_TEXT(sample->facts->rpath, "$ORIGIN");
}

TEST(a_need_by_path_becomes_a_name_in_the_version_records_too)
{
	CHECK(create_with_text_at(AT_FDCWD, "map", "V1 { greet; };") == 0);
	elf_sample_build(GREETING_SOURCE,
			 LIBRARY_FLAGS "-Wl,--version-script=map,-soname,/opt/libgreet.so");
	CHECK(rename("sample", "libgreet.so") == 0);
	struct elf_sample *sample =
		elf_sample_build("void greet(void); void call(void) { greet(); }",
				 LIBRARY_FLAGS "-nostdlib libgreet.so");
	CHECK_TEXT(sample->facts->needs.items[0].name, "/opt/libgreet.so");
	CHECK(repair(sample, 0, NULL));
	CHECK_TEXT(sample->facts->needs.items[0].name, "libgreet.so");
	CHECK_TEXT(sample->facts->version_needs.items[0].library, "libgreet.so");
}

TEST(a_new_need_must_be_a_string_of_the_file_and_finds_room_without_spare_entries)
{
	struct elf_sample *sample =
		elf_sample_build(GREETING_SOURCE, LIBRARY_FLAGS "-Wl,--spare-dynamic-tags=1");
	CHECK_NUMBER(sample->image.file.dynamic.left,
		     (sample->image.file.dynamic_count + 1) * sizeof(Elf64_Dyn));
	CHECK(!repair(sample, 0, "libabsent.so"));
	CHECK(repair(sample, 0, "counter"));
	CHECK_TEXT(vector_last(&sample->facts->needs)->name, "counter");
}

TEST(a_patch_is_applied_to_each_part_that_it_touches)
{
	cleanup(pool_free) struct pool pool = { 0 };
	struct edits *edits = edits_new(&pool);
	edits_patch(edits, 2, "XYZ", 3);
	char parts[3][5] = { "abcd", "efgh", "ijkl" };
	for (size_t i = 0; i < COUNT(parts); i++)
		edits_apply(edits, (uint8_t *)parts[i], 4, 4 * i);
	CHECK_TEXT(parts[0], "abXY");
	CHECK_TEXT(parts[1], "Zfgh");
	CHECK_TEXT(parts[2], "ijkl");
}

static const struct loader_facts *close_loader(char *bytes, size_t size, struct pool *pool)
{
	const struct loader_facts *facts =
		loader_facts_read((struct cursor){ .at = (uint8_t *)bytes, .left = size }, pool);
	CHECK(facts);
	edits_apply(facts->closing, (uint8_t *)bytes, size, 0);
	return facts;
}

TEST(glibcs_loader_loses_its_cache_and_default_folders)
{
	cleanup(pool_free) struct pool pool = { 0 };
	char loader[] = "\1/etc/ld.so.cache\0/usr/lib64/\0/proc/self/exe";
	const char closed[] = "\1/etc/#d.so.cache\0/#sr/lib64/\0/proc/self/exe";
	const struct loader_facts *facts = close_loader(loader, sizeof loader, &pool);
	CHECK(memcmp(loader, closed, sizeof loader) == 0);
	CHECK_NUMBER(facts->libc, LIBC_GLIBC);
	CHECK_NEW_TEXT(string_list_join(&facts->default_folders, " "), "/usr/lib64");
	CHECK_TEXT(facts->lib_token, "lib64");
	CHECK(!loader_facts_read(BYTES("/usr/lib64/\0"), &pool));
}

TEST(musls_loader_loses_its_path_file_and_default_folders)
{
	cleanup(pool_free) struct pool pool = { 0 };
	char loader[] = "%.*s/etc/ld-musl-x86_64.path\0/lib:/usr/lib";
	const char closed[] = "%.*s/#tc/ld-musl-x86_64.path\0/#ib:/#sr/lib";
	const struct loader_facts *facts = close_loader(loader, sizeof loader, &pool);
	CHECK(memcmp(loader, closed, sizeof loader) == 0);
	CHECK_NUMBER(facts->libc, LIBC_MUSL);
	CHECK_NEW_TEXT(string_list_join(&facts->default_folders, " "), "/lib /usr/lib");
}
