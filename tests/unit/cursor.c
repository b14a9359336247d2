#include "tests/support/unit.h"

#include "common/base/cursor.h"

TEST(numbers_are_little_endian)
{
	struct cursor bytes = BYTES("\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\xff");
	CHECK_NUMBER(cursor_u32(&bytes), 0x04030201);
	CHECK_NUMBER(cursor_u64(&bytes), 0x0c0b0a0908070605);
	CHECK_NUMBER(cursor_number(&bytes, 2), 0xff0d);
	CHECK(bytes.left == 0 && !bytes.failed);
}

TEST(a_read_past_the_end_gives_zero_and_so_does_every_later_one)
{
	struct cursor bytes = BYTES("\x01\x02\x03");
	CHECK_NUMBER(cursor_u32(&bytes), 0);
	CHECK(bytes.failed);
	CHECK_NUMBER(cursor_number(&bytes, 1), 0);
	CHECK(cursor_take(&bytes, 0).failed);
}

TEST(a_string_needs_its_zero_byte)
{
	struct cursor bytes = BYTES("one\0\0two");
	CHECK_TEXT(cursor_string(&bytes), "one");
	CHECK_TEXT(cursor_string(&bytes), "");
	CHECK(!bytes.failed);
	CHECK_TEXT(cursor_string(&bytes), "");
	CHECK(bytes.failed);
}

TEST(a_slice_lies_wholly_inside_or_fails)
{
	const struct cursor bytes = BYTES("abcd");
	struct cursor middle = cursor_slice(bytes, 1, 2);
	CHECK(middle.at == bytes.at + 1 && middle.left == 2);
	CHECK(!cursor_slice(bytes, 4, 0).failed);
	CHECK(cursor_slice(bytes, 3, 2).failed);
	CHECK(cursor_slice(bytes, 2, UINT64_MAX).failed);
	CHECK(cursor_at(bytes, 5).failed);
}

TEST(a_copy_that_fails_gives_zeros)
{
	struct cursor bytes = BYTES("abc");
	char pair[2];
	cursor_copy(&bytes, pair, sizeof pair);
	CHECK(pair[0] == 'a' && pair[1] == 'b');
	cursor_copy(&bytes, pair, sizeof pair);
	CHECK(bytes.failed && pair[0] == 0 && pair[1] == 0);
}

TEST(a_stored_number_takes_only_its_size)
{
	uint8_t bytes[] = { 9, 9, 9 };
	store_number(bytes, 0x030201, 2);
	CHECK(bytes[0] == 1 && bytes[1] == 2 && bytes[2] == 9);
}
