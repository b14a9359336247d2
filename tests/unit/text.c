#include "tests/support/unit.h"

#include "common/base/text.h"

TEST(prefixes_and_suffixes)
{
	CHECK_TEXT(text_after("libc.so", "lib"), "c.so");
	CHECK_TEXT(text_after("lib", "lib"), "");
	CHECK_TEXT(text_after("li", "lib"), NULL);
	CHECK(text_ends_with("libc.so", ".so"));
	CHECK(!text_ends_with("so", ".so"));
}

TEST(printable_text_keeps_utf8_and_escapes_the_rest)
{
	CHECK_NEW_TEXT(text_printable("caf\xc3\xa9"), "caf\xc3\xa9");
	CHECK_NEW_TEXT(text_printable("\x1b[1m\n"), "\\x1b[1m\\x0a");
	CHECK_NEW_TEXT(text_printable("caf\xe9"), "caf\\xe9");
	CHECK_NEW_TEXT(text_printable("cut\xc3"), "cut\\xc3");
	/* A control character in valid UTF-8, which some terminals obey. */
	CHECK_NEW_TEXT(text_printable("\xc2\x9b"), "\\xc2\\x9b");
	CHECK_NEW_TEXT(text_printable(""), "");
}

TEST(a_size_is_never_rounded_to_four_digits)
{
	CHECK_TEXT(text_size(0).text, "0 B");
	CHECK_TEXT(text_size(999).text, "999 B");
	CHECK_TEXT(text_size(1000).text, "1.0 kB");
	CHECK_TEXT(text_size(999940).text, "999.9 kB");
	CHECK_TEXT(text_size(999960).text, "1.0 MB");
	CHECK_TEXT(text_size(UINT64_MAX).text, "18446744.1 TB");
}

TEST(hex_has_two_digits_for_each_byte)
{
	const uint8_t bytes[] = { 0, 10, 255 };
	CHECK_TEXT(text_hex(bytes, sizeof bytes).text, "000aff");
}
