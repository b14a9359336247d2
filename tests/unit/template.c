#include "tests/support/unit.h"

#include "common/format/template.h"

#include <stdlib.h>

static char *expand(const char *text)
{
	return template_expand(text, "/tree", "/bin/app");
}

TEST(root_and_bundle_win_over_variables_of_their_names)
{
	setenv("ROOT", "/other", 1);
	setenv("BUNDLE", "/other", 1);
	CHECK_NEW_TEXT(expand("${ROOT}/a:${BUNDLE}"), "/tree/a:/bin/app");
}

TEST(another_key_is_a_variable_and_empty_if_unset)
{
	setenv("SET", "value", 1);
	unsetenv("UNSET");
	CHECK_NEW_TEXT(expand("[${SET}][${UNSET}]"), "[value][]");
}

TEST(a_value_is_not_expanded_again)
{
	setenv("SET", "${ROOT}", 1);
	CHECK_NEW_TEXT(expand("${SET}"), "${ROOT}");
}

TEST(other_dollars_stay_text)
{
	CHECK_NEW_TEXT(expand("$${ROOT}"), "${ROOT}");
	CHECK_NEW_TEXT(expand("$ROOT $$ $"), "$ROOT $$ $");
	CHECK_NEW_TEXT(expand("${ROOT"), "${ROOT");
	CHECK_NEW_TEXT(expand(""), "");
}

TEST(an_escaped_text_expands_to_itself)
{
	static const char *const texts[] = { "${ROOT}", "$${ROOT}", "${", "a$${${}}$" };
	for (size_t i = 0; i < COUNT(texts); i++) {
		cleanup_free char *escaped = template_escape(texts[i]);
		CHECK_NEW_TEXT(expand(escaped), texts[i]);
	}
}

TEST(a_key_needs_a_name_and_an_end)
{
	struct error err;
	CHECK(template_check("${A}$${", &err) == 0);
	CHECK(template_check("${}", &err) < 0);
	CHECK(template_check("${A} ${B", &err) < 0);
}
