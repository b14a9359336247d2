#include "tests/support/unit.h"

#include "common/base/error.h"

#include <string.h>

static struct error err;

TEST(a_system_error_keeps_its_number_under_any_context)
{
	errno = ENOENT;
	CHECK_NUMBER(fail_errno(&err, cure("make %s", "it"), "cannot open %s", "a"), -1);
	error_add_context(&err, "bundle %d", 1);
	CHECK_TEXT(err.message, "bundle 1: cannot open a: No such file or directory");
	CHECK_TEXT(err.cure.text, "make it");
	CHECK_NUMBER(err.kind, ERROR_SYSTEM);
	CHECK_NUMBER(err.errnum, ENOENT);
	CHECK(!error_is_bundles_fault(&err));
}

TEST(another_error_takes_nothing_from_errno_or_from_the_one_before)
{
	error_set_errno(&err, EIO, cure("old"), "old");
	errno = ENOENT;
	error_set(&err, NO_CURE, "truncated");
	CHECK_TEXT(err.message, "truncated");
	CHECK_TEXT(err.cure.text, "");
	CHECK_NUMBER(err.kind, ERROR_OTHER);
	CHECK_NUMBER(err.errnum, 0);
}

TEST(a_message_may_quote_the_one_that_it_replaces)
{
	error_set(&err, NO_CURE, "inner");
	error_set(&err, NO_CURE, "outer (%s)", err.message);
	CHECK_TEXT(err.message, "outer (inner)");
}

TEST(cures_add_up)
{
	error_set(&err, NO_CURE, "failed");
	error_add_cure(&err, "do this");
	error_add_cure(&err, "or that");
	CHECK_TEXT(err.cure.text, "do this; or that");
}

TEST(a_message_that_is_too_long_is_cut_and_keeps_its_cure)
{
	error_set(&err, cure("shorten it"), "%*s", 100000, "x");
	error_add_context(&err, "context");
	CHECK_NUMBER(strlen(err.message), sizeof err.message - 1);
	CHECK_TEXT(err.cure.text, "shorten it");
}
