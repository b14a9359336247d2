#include "bundler/verbs/verb.h"
#include "bundler/write/writer.h"
#include "runtime/base/path.h"
#include "runtime/base/text.h"
#include "runtime/format/bundle.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* getopt's ids for the options that have no letter. */
enum { FIRST_ID = 256 };

static void print_help(void)
{
	puts("Usage: holdall pack PROGRAM [OPTION...]\n\n"
	     "Packs a program, its libraries and its loader into one executable file. PROGRAM is "
	     "a\n"
	     "path, or a name on PATH. It is only read, never run.\n");
	for (const struct request_option *option = request_options; option->name; option++) {
		cleanup_free char *usage = xformat("%s %s", option->name, option->value_name ?: "");
		cleanup_free char *letter =
			option->letter ? xformat("-%c,", option->letter) : xstrdup("");
		printf("  %3s --%-19s %s\n", letter, usage, option->help);
	}
	puts("\nIn --arg and --env, ${ROOT} is the unpacked tree, ${BUNDLE} is the bundle's path, "
	     "and\n"
	     "any other ${KEY} is the caller's variable.\n\n"
	     "Example:\n  holdall pack jq -o jq.holdall && ./jq.holdall --version");
}

static int option_id(const struct request_option *option)
{
	return option->letter ? option->letter : FIRST_ID + (int)(option - request_options);
}

static int apply_option(struct request *request, int id, struct error *err)
{
	const struct request_option *option = request_options;
	while (option_id(option) != id)
		option++;
	if (option->set(request, optarg, err) < 0)
		return fail_in(err, "--%s '%s'", option->name, optarg);
	return 0;
}

/* Returns 1 if it has printed the help. */
static int read_call(int argc, char **argv, struct request *request, struct error *err)
{
	cleanup_vector VECTOR(struct option) options = { 0 };
	for (const struct request_option *option = request_options; option->name; option++)
		vector_push(&options,
			    (struct option){ option->name,
					     option->value_name ? required_argument : no_argument,
					     NULL, option_id(option) });
	vector_push(&options, (struct option)HELP_OPTION);
	vector_push(&options, (struct option){ 0 });

	for (int id; (id = next_option(argc, argv, ":ho:L:", options.items, err)) != OPTIONS_END;) {
		if (id == 'h')
			return print_help(), 1;
		if (id == OPTIONS_WRONG || apply_option(request, id, err) < 0)
			return -1;
	}
	if (expect_operands(argc, argv, 1, "PROGRAM", err) < 0)
		return -1;
	request->program = argv[optind];
	return *request->program ? 0 : fail(err, "PROGRAM is empty");
}

static int pack(const struct request *request, struct error *err)
{
	cleanup_free char *default_path = xformat("%s" BUNDLE_SUFFIX, path_name(request->program));
	const char *path = request->output ?: default_path;
	/* Past a file size limit, a write should fail and say so. */
	signal(SIGXFSZ, SIG_IGN);

	cleanup(plan_free) struct plan plan;
	if (plan_build(&plan, request, path, err) < 0)
		return -1;
	cleanup(output_close) struct output output;
	if (output_open(&output, path, err) < 0 || writer_write(&plan, &output, err) < 0 ||
	    output_commit(&output, err) < 0)
		return -1;
	if (isatty(STDOUT_FILENO))
		print_line_safely("wrote %s (%s)", path, text_size(output.size).text);
	return 0;
}

static int run(int argc, char **argv, struct error *err)
{
	cleanup(request_free) struct request request;
	request_init(&request);
	int outcome = read_call(argc, argv, &request, err);
	if (outcome != 0)
		return outcome < 0 ? STATUS_WRONG_CALL : STATUS_OK;
	return pack(&request, err) < 0 ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_pack = { "pack", "pack a program into one file", run };
