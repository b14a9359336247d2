#include "tests/support/unit.h"

#include "common/system/shebang.h"

#include <stdio.h>

/* Such as "python3 [-u]", with " runs NAME" where env has more to do; null for no "#!" line. */
static char *describe(const char *start)
{
	char line[SHEBANG_SIZE];
	snprintf(line, sizeof line, "%s", start);
	struct shebang shebang;
	if (!shebang_parse(line, &shebang))
		return NULL;
	string_list arguments = { .items = shebang.arguments, .count = shebang.argument_count };
	cleanup_free char *joined = string_list_join(&arguments, "|");
	if (shebang.run_by_env)
		return xformat("%s [%s] runs %s", shebang.interpreter, joined, shebang.run_by_env);
	return xformat("%s [%s]", shebang.interpreter, joined);
}

TEST(all_that_follows_the_interpreter_is_one_argument)
{
	CHECK_NEW_TEXT(describe("#!/bin/sh\necho"), "/bin/sh []");
	CHECK_NEW_TEXT(describe("#! \t/bin/sh  -e  -u \t\n"), "/bin/sh [-e  -u]");
	CHECK_NEW_TEXT(describe("#!/bin/sh"), "/bin/sh []");
}

TEST(a_carriage_return_is_part_of_the_name_as_for_the_kernel)
{
	CHECK_NEW_TEXT(describe("#!/bin/sh\r\n"), "/bin/sh\r []");
}

TEST(other_starts_are_no_such_line)
{
	const char *starts[] = { "", "#", "#!", "#!\n/bin/sh", "#!sh", " #!/bin/sh" };
	for (size_t i = 0; i < COUNT(starts); i++)
		CHECK_NEW_TEXT(describe(starts[i]), NULL);
}

TEST(env_is_left_out_where_it_only_looks_a_name_up)
{
	CHECK_NEW_TEXT(describe("#!/usr/bin/env python3\n"), "python3 []");
	CHECK_NEW_TEXT(describe("#!/usr/bin/env -S python3 -u -B\n"), "python3 [-u|-B]");
}

TEST(env_stays_where_it_has_more_to_do)
{
	CHECK_NEW_TEXT(describe("#!/usr/bin/env -S A=1 perl\n"),
		       "/usr/bin/env [-S A=1 perl] runs perl");
	CHECK_NEW_TEXT(describe("#!/usr/bin/env -S awk 'a b'\n"),
		       "/usr/bin/env [-S awk 'a b'] runs awk");
	CHECK_NEW_TEXT(describe("#!/usr/bin/env\n"), "/usr/bin/env []");
}
