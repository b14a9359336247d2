#include "tests/support/unit.h"

#include "common/base/path.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(a_path_splits_into_folder_and_name)
{
	CHECK_TEXT(path_name("/a/b"), "b");
	CHECK_TEXT(path_name("b"), "b");
	CHECK_TEXT(path_name("/a/"), "");
	CHECK_NEW_TEXT(path_folder("/a/b"), "/a");
	CHECK_NEW_TEXT(path_folder("/a"), "/");
	CHECK_NEW_TEXT(path_folder("a"), "");
}

TEST(joining_leaves_one_slash)
{
	CHECK_NEW_TEXT(path_join("/a", "b"), "/a/b");
	CHECK_NEW_TEXT(path_join("/a/", "//b"), "/a/b");
	CHECK_NEW_TEXT(path_join("/a", ""), "/a");
	CHECK_NEW_TEXT(path_join("", "/b"), "b");
}

TEST(a_relative_path_needs_the_working_directory)
{
	CHECK(chdir("/") == 0);
	CHECK_NEW_TEXT(path_absolute("a/../b"), "/a/../b");
	CHECK_NEW_TEXT(path_absolute("/c"), "/c");
}

TEST(there_is_no_absolute_path_in_a_removed_folder)
{
	CHECK(mkdir("gone", 0700) == 0 && chdir("gone") == 0 && rmdir("../gone") == 0);
	CHECK_NEW_TEXT(path_absolute("a"), NULL);
}

TEST(under_compares_whole_parts)
{
	CHECK_TEXT(path_under("/usr/lib", "/usr"), "/lib");
	CHECK_TEXT(path_under("/usr", "/usr"), "");
	CHECK_TEXT(path_under("/usr2", "/usr"), NULL);
	CHECK_TEXT(path_under("/usr", "/"), "/usr");
	CHECK_TEXT(path_under("/", "/"), "");
	CHECK_TEXT(path_under("usr", "/"), NULL);
}

TEST(a_normal_path_has_no_dots_and_never_leaves_the_root)
{
	CHECK_NEW_TEXT(path_normal("//a/./b//../c/"), "/a/c");
	CHECK_NEW_TEXT(path_normal("/../../a"), "/a");
	CHECK_NEW_TEXT(path_normal("/a/.."), "/");
	CHECK_NEW_TEXT(path_normal("/.../..a/.b"), "/.../..a/.b");
	CHECK_NEW_TEXT(path_normal(""), "/");
}

TEST(the_way_between_two_paths_climbs_to_their_common_folder)
{
	CHECK_NEW_TEXT(path_relative("/a/b", "/a/c/d"), "../c/d");
	CHECK_NEW_TEXT(path_relative("/a/b", "/a/bc"), "../bc");
	CHECK_NEW_TEXT(path_relative("/a/b", "/a/b"), ".");
	CHECK_NEW_TEXT(path_relative("/a/b", "/"), "../..");
	CHECK_NEW_TEXT(path_relative("/", "/a"), "a");
}

TEST(depth_counts_parts)
{
	CHECK_NUMBER(path_depth("/"), 0);
	CHECK_NUMBER(path_depth("/a/b"), 2);
	CHECK_NUMBER(path_depth("a"), 1);
}

TEST(a_link_may_climb_only_at_its_start_and_only_to_the_root)
{
	CHECK(path_link_stays_inside("a/b", 0));
	CHECK(path_link_stays_inside("./../../a", 2));
	CHECK(!path_link_stays_inside("../../a", 1));
	CHECK(!path_link_stays_inside("a/../b", 5));
	CHECK(!path_link_stays_inside("/a", 5));
	CHECK(!path_link_stays_inside("", 5));
}

TEST(loaders_split_at_or_expand_some_characters)
{
	CHECK(path_suits_loader("/home/me/.cache/a-b_c"));
	const char *unsuitable[] = { "/a:b", "/a;b", "/$ORIGIN", "/a b", "/a\nb" };
	for (size_t i = 0; i < COUNT(unsuitable); i++)
		CHECK(!path_suits_loader(unsuitable[i]));
}

TEST(a_pattern_matches_a_path_or_a_folder_above_it)
{
	const char *patterns[] = { "/etc", "*.pem", NULL };
	CHECK(path_matches_any("/etc/passwd", patterns));
	CHECK(path_matches_any("/a/b/key.pem", patterns));
	CHECK(!path_matches_any("/etcetera", patterns));
}
