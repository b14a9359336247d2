#include "tests/support/unit.h"

#include "bundler/request/typing.h"

TEST(plain_values_have_no_mistake)
{
	CHECK(typing_mistake_in("*.key") == TYPING_FINE);
	CHECK(typing_mistake_in("data/c#/file~") == TYPING_FINE);
	CHECK(typing_mistake_in("caf\xc3\xa9/voil\xc3\xa0") == TYPING_FINE);
	CHECK(typing_mistake_in("[abc].o") == TYPING_FINE);
}

TEST(a_comment_explains_more_than_the_quotes_and_spaces_in_it)
{
	CHECK(typing_mistake_in("*.key  # the 'keys'") == TYPING_COMMENT);
	CHECK(typing_mistake_in("\"a b\"") == TYPING_QUOTES);
	CHECK(typing_mistake_in("a b") == TYPING_LIST);
}

TEST(the_part_after_an_equals_sign_is_a_start_too)
{
	CHECK(typing_mistake_in("tool=~/bin/tool") == TYPING_TILDE);
	CHECK(typing_mistake_in("\"a\"=/b") == TYPING_QUOTES);
}
