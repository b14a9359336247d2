#include "tests/support/unit.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, MAX_OUTPUT = 1 << 20 };

struct test {
	const char *name;
	void (*function)(void);
};

static VECTOR(struct test) tests;
/* Shared with the test's process. It tells a test that returned from one that called exit(0). */
static bool *has_returned;

void unit_register(const char *name, void (*function)(void))
{
	vector_push(&tests, (struct test){ .name = name, .function = function });
}

void unit_skip(const char *reason)
{
	fprintf(stderr, "%s", reason);
	_exit(EXIT_SKIPPED);
}

void unit_fail(struct unit_place place)
{
	fprintf(stderr, "%s:%d: failed: %s\n", place.file, place.line, place.code);
	_exit(EXIT_FAILURE);
}

void unit_check_number(struct unit_place place, int64_t got, int64_t expected)
{
	if (got == expected)
		return;
	fprintf(stderr, "got:      %" PRId64 "\nexpected: %" PRId64 "\n", got, expected);
	unit_fail(place);
}

static const char *or_null(const char *text)
{
	return text ? text : "(null)";
}

void unit_check_text(struct unit_place place, const char *got, const char *expected)
{
	if (got == expected || (got && expected && text_equal(got, expected)))
		return;
	fprintf(stderr, "got:      %s\nexpected: %s\n", or_null(got), or_null(expected));
	unit_fail(place);
}

void unit_check_new_text(struct unit_place place, char *got, const char *expected)
{
	unit_check_text(place, got, expected);
	free(got);
}

void unit_check_contains(struct unit_place place, const char *got, const char *part)
{
	if (got && strstr(got, part))
		return;
	fprintf(stderr, "got:      %s\nlacks:    %s\n", or_null(got), part);
	unit_fail(place);
}

static void require(bool succeeded, const char *what)
{
	if (succeeded)
		return;
	perror(what);
	exit(EXIT_FAILURE);
}

/* Returns the wait status of the test's process. */
static int run_in_child(const struct test *test, int output_fd)
{
	const char *parent = getenv("TMPDIR");
	cleanup_free char *folder = xformat("%s/holdall-unit-XXXXXX", parent ? parent : "/tmp");
	require(mkdtemp(folder), folder);
	*has_returned = false;
	fflush(stdout);
	pid_t child = fork();
	require(child >= 0, "fork");
	if (child == 0) {
		require(dup2(output_fd, STDOUT_FILENO) >= 0, "dup2");
		require(dup2(output_fd, STDERR_FILENO) >= 0, "dup2");
		require(chdir(folder) == 0, folder);
		test->function();
		*has_returned = true;
		/* Not _exit, which would skip LeakSanitizer. */
		exit(EXIT_SUCCESS);
	}
	int status;
	require(waitpid(child, &status, 0) == child, "waitpid");
	require(remove_tree(folder) == 0, folder);
	return status;
}

static void print_as_comments(char *text)
{
	while (text && *text)
		printf("# %s\n", strsep(&text, "\n"));
}

/* Prints the result in TAP. Returns false if the test failed. */
static bool run_test(const struct test *test, size_t number)
{
	cleanup_fd int output_fd = memfd_create("output", MFD_CLOEXEC);
	require(output_fd >= 0, "memfd_create");
	int status = run_in_child(test, output_fd);
	cleanup_free char *output = read_whole_file(output_fd, MAX_OUTPUT, NULL);

	cleanup_free char *title = xstrdup(test->name);
	for (char *at = title; (at = strchr(at, '_'));)
		*at = ' ';
	if (status == 0 && *has_returned) {
		printf("ok %zu %s\n", number, title);
		return true;
	}
	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED) {
		printf("ok %zu %s # skip %s\n", number, title, or_null(output));
		return true;
	}
	printf("not ok %zu %s\n", number, title);
	print_as_comments(output);
	if (WIFSIGNALED(status))
		printf("# %s\n", strsignal(WTERMSIG(status)));
	else if (!*has_returned && status == 0)
		printf("# it exited before its end\n");
	return false;
}

int main(void)
{
	has_returned = mmap(NULL, sizeof *has_returned, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	require(has_returned != MAP_FAILED, "mmap");
	printf("1..%zu\n", tests.count);
	int status = tests.count ? EXIT_SUCCESS : EXIT_FAILURE;
	for (size_t i = 0; i < tests.count; i++)
		if (!run_test(&tests.items[i], i + 1))
			status = EXIT_FAILURE;
	return status;
}
