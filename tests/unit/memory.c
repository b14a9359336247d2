#include "tests/support/unit.h"

#include "common/base/memory.h"

#include <errno.h>

TEST(a_vector_keeps_its_items_as_it_grows)
{
	cleanup_vector VECTOR(size_t) numbers = { 0 };
	for (size_t i = 0; i < 1000; i++)
		vector_push(&numbers, numbers.count);
	size_t sum = 0;
	vector_each (number, &numbers)
		sum += *number;
	CHECK_NUMBER(sum, 499500);
	CHECK_NUMBER(*vector_last(&numbers), 999);
}

TEST(splitting_keeps_empty_parts)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list parts = { 0 };
	pool_split(&pool, ":a;b::", ":;", &parts);
	CHECK_NEW_TEXT(string_list_join(&parts, "|"), "|a|b||");
}

TEST(a_string_is_added_once)
{
	cleanup_vector string_list list = { 0 };
	CHECK_NEW_TEXT(string_list_join(&list, ", "), "");
	CHECK(string_list_add_once(&list, "a"));
	CHECK(string_list_add_once(&list, "ab"));
	CHECK(!string_list_add_once(&list, "a"));
	CHECK_NEW_TEXT(string_list_join(&list, ", "), "a, ab");
}

TEST(cleanup_keeps_errno)
{
	int never_opened = 9999;
	errno = ENOSPC;
	close_indirect(&never_opened);
	CHECK_NUMBER(errno, ENOSPC);
	CHECK_NUMBER(never_opened, -1);
}

TEST(stealing_empties_the_variable)
{
	cleanup_free char *text = xstrdup("mine");
	CHECK_NEW_TEXT(steal(text), "mine");
	CHECK_TEXT(text, NULL);
}
