#include "bundler/trace/leaning.h"
#include "bundler/verbs/verb.h"

static const char help[] =
	"Usage: holdall test BUNDLE [-- ARG...]\n\n"
	"Runs a bundle with these arguments, and names each file of this host that it still\n"
	"leans on, with the option that would add it. The host's settings, devices and your\n"
	"own files do not count. Exits 1 if there is such a file or the program fails.\n\n"
	"Example:\n  holdall test file.holdall -- /bin/sh\n";

static int run(int argc, char **argv, struct error *err)
{
	cleanup_vector string_list arguments = { 0 };
	argc = split_at_dashes(argc, argv, &arguments);
	int status;
	if (!read_plain_call(argc, argv, help, 1, "BUNDLE", &status, err))
		return status;
	return leaning_test(argv[optind], &arguments, err) < 0 ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_test = {
	.name = "test",
	.summary = "run a bundle and name the host files that it leans on",
	.run = run,
};
