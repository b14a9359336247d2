#include "bundler/base/scratch.h"
#include "bundler/base/shell.h"
#include "bundler/experiment/report.h"
#include "bundler/trace/named_paths.h"
#include "bundler/verbs/verb.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
	"Usage: holdall test BUNDLE [OPTION...] [-- ARG...]\n\n"
	"Checks that a bundle does not depend on this machine's files, by running it with all\n"
	"of them hidden except those in the arguments. If the program looks for a hidden file,\n"
	"test undoes the run's changes to files and compares it with a run in which nothing is\n"
	"hidden. The program may therefore run several times.\n\n"
	"Exits with 0 if the program succeeds with the same result. Otherwise exits with 1,\n"
	"lists the missing files, and prints a tested pack command that adds them.\n\n"
	"      --visible PATH  do not hide this file or directory\n"
	"      --once          run the program only once, and judge by its exit status alone\n\n"
	"Example:\n"
	"  holdall test file.holdall -- /bin/sh\n";

struct test {
	const char *path;
	enum experiment_kind kind;
	string_list arguments, visible;
	struct scratch scratch;
	struct streams streams;
	struct origin origin;
	struct test_setup setup;
	struct subject subject;
	struct pack_command command;
	struct request request; /* what that command asks for */
	bool has_request; /* false if the command could not be read */
	const char *output; /* the option that it needs to write the tested file, or null */
	struct experiment experiment;
	struct correction correction;
};

static void test_free(struct test *test)
{
	correction_free(&test->correction);
	experiment_free(&test->experiment);
	origin_close(&test->origin);
	request_free(&test->request);
	pack_command_free(&test->command);
	subject_close(&test->subject);
	streams_close(&test->streams);
	scratch_close(&test->scratch);
	free(test->setup.named_paths.items);
	free(test->arguments.items);
	free(test->visible.items);
}

/* Returns 1 if it has printed the help. */
static int read_test_call(int argc, char **argv, struct test *test, struct error *err)
{
	enum { VISIBLE = 256, ONCE };
	static const struct option options[] = { { "visible", required_argument, NULL, VISIBLE },
						 { "once", no_argument, NULL, ONCE },
						 HELP_OPTION,
						 { 0 } };
	argc = split_at_dashes(argc, argv, &test->arguments);
	for (int id; (id = next_option(argc, argv, ":h", options, err)) != OPTIONS_END;) {
		if (id == OPTIONS_WRONG)
			return -1;
		if (id == 'h') {
			fputs(help, stdout);
			return 1;
		}
		if (id == ONCE) {
			test->kind = EXPERIMENT_ONCE;
			continue;
		}
		if (access(optarg, F_OK) < 0)
			return fail_errno(err, cure("check the path"), "--visible %s", optarg);
		vector_push(&test->visible, optarg);
	}
	test->path = argv[optind];
	return expect_operands(argc, argv, 1, "BUNDLE", err);
}

/* Reads the command that has made the bundle, in the folder where it ran. */
static void read_origin(struct test *test)
{
	struct pack_command *command = &test->command;
	pack_command_read(command, &test->subject.bundle);
	cleanup_fd int here = open(".", O_PATH | O_CLOEXEC);
	bool has_moved = here >= 0 && command->folder && chdir(command->folder) == 0;

	cleanup_vector string_list words = { 0 };
	vector_each (word, &command->words)
		vector_push(&words, *word);
	vector_push(&words, NULL);
	struct error err;
	test->has_request = pack_read_request((int)command->words.count, (char **)words.items,
					      &test->request, &err) == 0;
	if (!test->has_request)
		debug("the bundle's pack command: %s", err.message);
	origin_open(&test->origin, &test->request, &test->subject.bundle);

	const char *name = test->subject.bundle.launch.name;
	cleanup_free char *usual = xformat("%s" BUNDLE_SUFFIX, name);
	cleanup_free char *output = realpath(test->request.output ?: usual, NULL);
	if (!output || !text_equal(output, test->subject.real_path))
		test->output = command->folder ? test->subject.real_path : test->path;
	if (has_moved && fchdir(here) < 0)
		debug("cannot return to the working directory: %m");
}

/* A second run could not read it again. */
static int refuse_named_pipes(const struct test *test, struct error *err)
{
	struct stat status;
	vector_each (path, &test->setup.named_paths)
		if (stat(*path, &status) == 0 && S_ISFIFO(status.st_mode) &&
		    !text_after(*path, "/dev/") && !text_after(*path, "/proc/"))
			return fail(err, cure("use a regular file instead, or pass --once"),
				    "%s is a pipe, and the program may run several times", *path);
	return 0;
}

static int prepare(struct test *test, struct error *err)
{
	struct test_setup *setup = &test->setup;
	setup->arguments = &test->arguments;
	setup->origin = &test->origin;
	arguments_list_paths(&test->arguments, &setup->named_paths);
	vector_each (path, &test->visible)
		vector_push(&setup->named_paths, *path);
	if (scratch_open(&test->scratch, err) < 0)
		return -1;
	setup->scratch = test->scratch.path;
	if (test->kind != EXPERIMENT_ONCE) {
		setup->streams = &test->streams;
		if (refuse_named_pipes(test, err) < 0 ||
		    streams_open(&test->streams, &setup->named_paths, setup->scratch, err) < 0)
			return -1;
	}
	if (subject_open(&test->subject, test->path, setup, err) < 0)
		return -1;
	read_origin(test);
	return 0;
}

static void print_command(const struct test *test)
{
	const struct pack_command *command = &test->command;
	cleanup_vector string_list words = { 0 }, traced = { 0 };
	int own =
		split_at_dashes((int)command->words.count, (char **)command->words.items, &traced);
	vector_push(&words, "holdall");
	for (int i = 0; i < own; i++)
		vector_push(&words, command->words.items[i]);
	vector_each (addition, &test->correction.additions) {
		vector_push(&words, "--add");
		vector_push(&words, *addition);
	}
	if (test->correction.mounts) {
		vector_push(&words, "--paths");
		vector_push(&words, "mount");
	}
	if (test->output) {
		vector_push(&words, "-o");
		vector_push(&words, test->output);
	}
	for (size_t i = (size_t)own; i < command->words.count; i++)
		vector_push(&words, command->words.items[i]);
	cleanup_free char *line = shell_line(&words);

	cleanup_free char *here = getcwd(NULL, 0);
	if (!command->folder || (here && text_equal(here, command->folder))) {
		fprintf(stderr, "  %s\n", line);
		return;
	}
	const char *name = command->folder;
	cleanup_free char *folder = shell_line(&(string_list){ .items = &name, .count = 1 });
	fprintf(stderr, "  (cd %s && %s)\n", folder, line);
}

static int fail_with_advice(const struct test *test, struct error *err)
{
	const struct experiment *last = &test->experiment;
	if (test->correction.trials.count)
		last = *vector_last(&test->correction.trials);
	struct cure advice = cure("pass arguments with which the program succeeds, after --");
	if (test->kind == EXPERIMENT_ONCE && !last->sought_nothing)
		advice = cure("without --once, test finds out what is missing");
	else if (last->conclusion != CONCLUSION_FAILS_ANYWAY)
		advice = cure("pass --visible PATH for files that every target machine will have");
	else if (last->sought_hardware)
		advice = cure("pass arguments with which the program succeeds, after --; if it "
			      "needs %s, which the test hides, pass --visible for that path or a "
			      "directory above it",
			      last->sought_hardware);
	return fail(err, advice, "%s does not pass", test->path);
}

static int correct(struct test *test, struct error *err)
{
	struct correction *correction = &test->correction;
	if (test->kind == EXPERIMENT_ONCE || !test->has_request) {
		report_needs("looked for but did not find", &test->experiment.needs);
		return fail_with_advice(test, err);
	}
	if (test->experiment.needs.count && isatty(STDERR_FILENO))
		report("looking for a pack command that passes");
	int result = correction_find(correction, &test->subject, &test->experiment, &test->command,
				     &test->request, err);
	if (correction->state == CORRECTION_FAILS &&
	    test->experiment.conclusion == CONCLUSION_FAILS_ANYWAY)
		return result < 0 ? -1 : fail_with_advice(test, err);
	report_needs("missing:", &correction->needs);
	if (result < 0)
		return -1;
	if (correction->additions.count == 0 && !correction->mounts)
		return fail_with_advice(test, err);

	if (test->command.is_reconstructed)
		report("note: this bundle has no record of its pack command, so any --from, --map, "
		       "--exclude or -L is missing from the command below");
	if (test->request.lock)
		report("note: remove %s first, since the inputs change", test->request.lock);
	if (correction->state == CORRECTION_UNTRIED)
		report("this command could not be tried (%s):", correction->failure.message);
	else if (correction->state == CORRECTION_FAILS)
		report("this command adds what can be added, but its bundle does not pass either:");
	else
		report("this command gives a bundle that passes:");
	print_command(test);
	*err = (struct error){ 0 };
	return correction->state == CORRECTION_FAILS ? fail_with_advice(test, err) : -1;
}

static int test_bundle(struct test *test, struct error *err)
{
	if (prepare(test, err) < 0)
		return -1;
	runs_catch_signals();
	const struct table nothing_added = { 0 };
	if (experiment_make(&test->experiment, &test->subject, test->kind, &nothing_added, err) <
	    0) {
		report_needs("looked for but did not find", &test->experiment.needs);
		return fail_in(err, "%s", test->path);
	}
	if (test->experiment.conclusion == CONCLUSION_PASSES) {
		report_pass(&test->subject, &test->experiment, test->kind);
		return 0;
	}
	report_conclusion(&test->subject, &test->experiment, test->kind);
	return correct(test, err);
}

static int run(int argc, char **argv, struct error *err)
{
	cleanup(test_free) struct test test = { .subject = SUBJECT_CLOSED };
	request_init(&test.request);
	int outcome = read_test_call(argc, argv, &test, err);
	if (outcome != 0)
		return outcome < 0 ? STATUS_WRONG_CALL : STATUS_OK;
	return test_bundle(&test, err) < 0 ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_test = {
	.name = "test",
	.summary = "run a bundle with this machine's files hidden, and report what is missing",
	.run = run,
};
