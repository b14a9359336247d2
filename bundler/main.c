#include "bundler/apt/gpgv.h"
#include "bundler/base/version.h"
#include "bundler/verbs/verb.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <stdio.h>
#include <stdlib.h>

static const struct verb *const verbs[] = { &verb_pack,	   &verb_inspect, &verb_verify,
					    &verb_extract, &verb_test,	  &verb_doctor,
					    &verb_run,	   &verb_diff,	  &verb_patch,
					    &verb_sign,	   &verb_export,  &verb_make_root,
					    &verb_cache };

static void print_help(FILE *to)
{
	fputs("Usage: holdall SUBCOMMAND [ARGUMENT...]\n\n"
	      "holdall packs a Linux program, its libraries, its loader and its data into one\n"
	      "executable file, called a bundle. Copy the bundle to another Linux machine and run "
	      "it\n"
	      "there as you would run the program, with nothing to install.\n\n",
	      to);
	for (size_t i = 0; i < COUNT(verbs); i++)
		fprintf(to, "  %-10s %s\n", verbs[i]->name, verbs[i]->summary);
	fputs("\n"
	      "'holdall SUBCOMMAND --help' explains a subcommand. 'holdall --version' prints the "
	      "version.\n\n"
	      "Example:\n"
	      "  holdall pack jq && ./jq.holdall -n '6 * 7'\n",
	      to);
}

static int run_verb(const struct verb *verb, int argc, char **argv)
{
	static struct error err;
	int status = verb->run(argc, argv, &err);
	if (status == STATUS_WRONG_CALL)
		error_add_cure(&err, "see 'holdall %s --help'", verb->name);

	warnings_finish();
	if (status != STATUS_OK && err.message[0])
		error_print(&err);
	return status;
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2) {
		print_help(stderr);
		return STATUS_WRONG_CALL;
	}
	const char *word = argv[1];
	if (text_equal(word, "--help") || text_equal(word, "-h") || text_equal(word, "help")) {
		print_help(stdout);
		return STATUS_OK;
	}
	if (text_equal(word, "--version")) {
		puts("holdall " HOLDALL_VERSION);
		return STATUS_OK;
	}
	for (size_t i = 0; i < COUNT(verbs); i++)
		if (text_equal(word, verbs[i]->name))
			return run_verb(verbs[i], argc - 1, argv + 1);
	report("unknown subcommand '%s'; see 'holdall --help'", word);
	return STATUS_WRONG_CALL;
}

int main(int argc, char **argv)
{
	if (getenv(GPGV_MODE))
		return gpgv_accept_expired_keys(argc, argv);
	int status = dispatch(argc, argv);
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	report("cannot write the output: %m; redirect it somewhere else");
	return STATUS_FAILED;
}
