/* The packer's table, as the redirect library reads it. */
/* Also links: runtime/redirect/lookup.c runtime/redirect/kernel.c runtime/redirect/symbols.c */
#include "tests/support/unit.h"

#include "bundler/link/redirect_entries.h"
#include "common/base/files.h"
#include "runtime/redirect/lookup.h"

static void put(struct redirect_entries *entries, const char *path, unsigned flags)
{
	struct redirect *entry = redirect_get(entries, KEY_PATH, path);
	entry->flags = flags;
	redirect_add_tree_candidate(entries, entry, path);
}

static void load(struct redirect_entries *entries)
{
	cleanup_vector byte_buffer table = redirect_entries_encode(entries);
	CHECK_NUMBER(replace_file("table", table.items, table.count, 0644), 0);
	lookup_load("table");
}

TEST(the_deepest_folder_that_covers_a_path_serves_it)
{
	cleanup(redirect_entries_free) struct redirect_entries entries = { 0 };
	put(&entries, "/opt/a", REDIRECT_COVERS);
	put(&entries, "/opt/a/b/c", REDIRECT_COVERS);
	put(&entries, "/opt/file", 0);
	load(&entries);

	CHECK_TEXT(lookup_path(KEY_PATH, "/opt/a/b/other").candidates, "@/opt/a");
	CHECK_TEXT(lookup_path(KEY_PATH, "/opt/a/b/c/d").candidates, "@/opt/a/b/c");
	CHECK_NUMBER(lookup_path(KEY_PATH, "/opt/a/").length, 6);
	CHECK_TEXT(lookup_path(KEY_PATH, "/opt/file").candidates, "@/opt/file");
	CHECK_TEXT(lookup_path(KEY_PATH, "/opt/file/more").candidates, NULL);
	CHECK_TEXT(lookup_path(KEY_PATH, "/opt/ab").candidates, NULL);
	CHECK_TEXT(lookup_path(KEY_PATH, "/opt").candidates, NULL);
	CHECK_TEXT(lookup_path(KEY_TO_RUN, "/opt/file").candidates, NULL);
	CHECK_TEXT(lookup_key(KEY_NAME, "file", 4), "");
}

TEST(each_of_many_keys_is_found_and_no_other)
{
	enum { KEYS = 50000 };
	cleanup(redirect_entries_free) struct redirect_entries entries = { 0 };
	for (int i = 0; i < KEYS; i++)
		put(&entries, pool_format(&entries.pool, "/usr/share/%d/%d", i / 100, 2 * i), 0);
	load(&entries);

	for (int i = 0; i < 2 * KEYS; i++) {
		cleanup_free char *candidate = xformat("@/usr/share/%d/%d", i / 200, i);
		CHECK_TEXT(lookup_path(KEY_PATH, candidate + 1).candidates,
			   i % 2 ? NULL : candidate);
	}
}
