#include "tests/support/unit.h"

#include "common/base/files.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Returns what `make_warnings` and the summary after it print. */
static char *printed_by(void (*make_warnings)(void))
{
	cleanup_fd int saved = dup(STDERR_FILENO);
	cleanup_fd int log = create_at(AT_FDCWD, "log", 0600);
	CHECK(saved >= 0 && log >= 0 && dup2(log, STDERR_FILENO) >= 0);
	make_warnings();
	warnings_finish();
	CHECK(dup2(saved, STDERR_FILENO) >= 0);
	return read_whole_file_at(AT_FDCWD, "log", 1 << 20, NULL);
}

static void warn_with_repeats(void)
{
	for (int i = 0; i < 33; i++)
		warn("set-id", cure("drop the bit"), "%s is set-id", "a");
	warn("other", NO_CURE, "b\x1b");
}

static void warn_of_eight_files(void)
{
	for (int i = 1; i <= 8; i++)
		warn("left-out", NO_CURE, "file %d", i);
}

TEST(a_repeated_warning_is_printed_once)
{
	CHECK_NEW_TEXT(printed_by(warn_with_repeats),
		       "holdall: warning: a is set-id; drop the bit\n"
		       "holdall: warning: b\\x1b\n");
}

TEST(repeats_are_counted_until_the_end)
{
	warn_with_repeats();
	const warning_list *list = warnings_so_far();
	CHECK_NUMBER(list->count, 2);
	CHECK_TEXT(list->items[0].code, "set-id");
	CHECK_TEXT(list->items[0].cure, "drop the bit");
	CHECK_NUMBER(list->items[0].count, 33);
	warnings_finish();
	CHECK_NUMBER(warnings_so_far()->count, 0);
}

TEST(of_many_with_one_code_five_are_printed)
{
	unsetenv("HOLDALL_DEBUG");
	cleanup_free char *printed = printed_by(warn_of_eight_files);
	CHECK_CONTAINS(printed,
		       "file 5\nholdall: warning: 3 more warnings with the code 'left-out'");
}

TEST(debugging_prints_them_all)
{
	setenv("HOLDALL_DEBUG", "1", 1);
	cleanup_free char *printed = printed_by(warn_of_eight_files);
	CHECK_CONTAINS(printed, "file 8\n");
}
