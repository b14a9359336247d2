#include "tests/support/unit.h"

#include "bundler/request/lock_file.h"

#define HASH "0123456789abcdef0123456789ABCDEF0123456789abcdef0123456789abcdef"

TEST(a_byte_order_mark_crlf_comments_and_blank_lines_are_passed_over)
{
	struct error err;
	cleanup(lock_file_free) struct lock_file lock;
	char *text = xstrdup("\xef\xbb\xbf# note\r\n \r\n" HASH "  /a b\r\n" HASH "  /c");
	CHECK(lock_file_parse("x", text, &lock, &err) == 0);
	CHECK(lock.inputs.count == 2);
	CHECK_TEXT(lock.inputs.items[0].path, "/a b");
	CHECK_TEXT(lock.inputs.items[1].sha256, HASH);
}

TEST(a_line_may_end_in_a_carriage_return_alone)
{
	struct error err;
	cleanup(lock_file_free) struct lock_file lock;
	CHECK(lock_file_parse("x", xstrdup(HASH "  /a\r" HASH "  /b\r"), &lock, &err) == 0);
	CHECK(lock.inputs.count == 2);
	CHECK_TEXT(lock.inputs.items[1].path, "/b");
}

TEST(a_bad_line_is_named_by_its_number)
{
	struct error err;
	cleanup(lock_file_free) struct lock_file lock;
	CHECK(lock_file_parse("x", xstrdup("\r\n" HASH " /a"), &lock, &err) < 0);
	CHECK_TEXT(err.message, "x:2: expected a SHA-256, two spaces and a path");
}
