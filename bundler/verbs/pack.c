#include "bundler/pack/pack.h"
#include "bundler/apt/release.h"
#include "bundler/experiment/pack_command.h"
#include "bundler/request/options.h"
#include "bundler/request/recipe.h"
#include "bundler/source/container_image.h"
#include "bundler/verbs/verb.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/bundle.h"
#include "runtime/sandbox/policy.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* getopt's ids for the options that have no letter. */
enum { RECIPE_ID = 256, FIRST_ID };

struct given_option {
	const struct request_option *option;
	const char *value;
};

struct pack_call {
	const char *recipe;
	const char *program;
	VECTOR(struct given_option) options;
	string_list trace_arguments;
};

static void pack_call_free(struct pack_call *call)
{
	free(call->options.items);
	free(call->trace_arguments.items);
}

static void print_help(void)
{
	puts("Usage: holdall pack PROGRAM [OPTION...] [-- TRACE-ARG...]\n"
	     "       holdall pack --from IMAGE [OPTION...]\n"
	     "       holdall pack --recipe FILE [OPTION...]\n\n"
	     "Packs a program, its libraries, its loader and its data into a bundle: one "
	     "executable\n"
	     "file. PROGRAM is an ELF program or a #! script, given as a path or as a name on "
	     "PATH.\n"
	     "It can also be a conda or Python environment, an AppDir, a vendor's directory, a\n"
	     ".deb, an .rpm or a .jar. pack does not run the program unless you pass --trace.\n");
	for (const struct request_option *option = request_options; option->name; option++) {
		cleanup_free char *usage = xformat("%s %s", option->name, option->value_name ?: "");
		cleanup_free char *letter =
			option->letter ? xformat("-%c,", option->letter) : xstrdup("");
		if (option->help)
			printf("  %3s --%-19s %s\n", letter, usage, option->help);
	}
	puts("      --recipe FILE         read the program and options from an INI file\n\n"
	     "In --allow, WHAT is " POLICY_WORDS ".\n"
	     "In --arg and --env, ${ROOT} is the directory that the bundle is unpacked into,\n"
	     "${BUNDLE} is the bundle's path, and any other ${KEY} is the caller's environment\n"
	     "variable.\n\n"
	     "Example:\n"
	     "  holdall pack jq && ./jq.holdall -n '6 * 7'\n"
	     "  holdall pack ./old-tool --from debian:auto");
}

static int option_id(const struct request_option *option)
{
	return option->letter ? option->letter : FIRST_ID + (int)(option - request_options);
}

/* An image has a program of its own. A wrong path gets its error later. */
static bool may_name_image(const struct pack_call *call)
{
	vector_each (given, &call->options)
		if (text_equal(given->option->name, "from") && !target_is_named_by(given->value) &&
		    (access(given->value, F_OK) < 0 || container_image_recognise(given->value)))
			return true;
	return false;
}

/* Returns 1 if it has printed the help. */
static int read_pack_call(int argc, char **argv, struct pack_call *call, struct error *err)
{
	cleanup_vector VECTOR(struct option) options = { 0 };
	for (const struct request_option *option = request_options; option->name; option++)
		if (option->help)
			vector_push(&options,
				    (struct option){ option->name,
						     option->value_name ? required_argument :
									  no_argument,
						     NULL, option_id(option) });
	vector_push(&options, (struct option){ "recipe", required_argument, NULL, RECIPE_ID });
	vector_push(&options, (struct option)HELP_OPTION);
	vector_push(&options, (struct option){ 0 });

	argc = split_at_dashes(argc, argv, &call->trace_arguments);
	for (int id; (id = next_option(argc, argv, ":ho:L:", options.items, err)) != OPTIONS_END;) {
		if (id == 'h') {
			print_help();
			return 1;
		}
		if (id == OPTIONS_WRONG)
			return -1;
		if (id == RECIPE_ID)
			call->recipe = optarg;
		for (const struct request_option *option = request_options; option->name; option++)
			if (option_id(option) == id)
				vector_push(&call->options,
					    (struct given_option){ option, optarg });
	}
	if (!call->recipe && optind == argc && may_name_image(call))
		return 0;
	call->program = call->recipe || optind == argc ? NULL : argv[optind];
	return expect_operands(argc, argv, !call->recipe, call->recipe ? "--recipe" : "PROGRAM",
			       err);
}

static int apply_call(const struct pack_call *call, struct request *request, struct error *err)
{
	vector_each (given, &call->options)
		if (given->option->set(request, given->value, err) < 0)
			return fail_in(err, "--%s '%s'", given->option->name, given->value);
	if (call->trace_arguments.count && !request->trace)
		return fail(err, cure("add --trace, or store them in the bundle with --arg"),
			    "the arguments after -- are for --trace");
	if (call->trace_arguments.count)
		request->trace_arguments.count = 0;
	vector_each (argument, &call->trace_arguments)
		vector_push(&request->trace_arguments, *argument);
	request->program = call->program ?: request->program;
	return !request->program || *request->program ? 0 : fail(err, NO_CURE, "PROGRAM is empty");
}

int pack_read_request(int argc, char **argv, struct request *request, struct error *err)
{
	cleanup(pack_call_free) struct pack_call call = { 0 };
	optind = 0;
	if (read_pack_call(argc, argv, &call, err) != 0 ||
	    (call.recipe && recipe_read(request, call.recipe, err) < 0))
		return -1;
	return apply_call(&call, request, err);
}

static int pack_and_report(const struct request *request, struct error *err)
{
	struct packed packed = { 0 };
	if (request->json)
		packed.report = pack_report_print_json;
	else if (isatty(STDOUT_FILENO))
		packed.report = pack_report_print;
	int result = pack(request, &packed, err);
	if (result == 0)
		pack_command_note(packed.path, packed.id);

	free(packed.path);
	return result;
}

static int run(int argc, char **argv, struct error *err)
{
	cleanup(pack_call_free) struct pack_call call = { 0 };
	int outcome = read_pack_call(argc, argv, &call, err);
	if (outcome != 0)
		return outcome < 0 ? STATUS_WRONG_CALL : STATUS_OK;

	cleanup(request_free) struct request request;
	request_init(&request);
	if (call.recipe && recipe_read(&request, call.recipe, err) < 0)
		return STATUS_FAILED;
	if (apply_call(&call, &request, err) < 0)
		return STATUS_WRONG_CALL;
	if (request.grants.count && !request.sandbox) {
		error_set(err, cure("add --sandbox"), "--allow applies only to a sandbox");
		return STATUS_WRONG_CALL;
	}
	return pack_and_report(&request, err) < 0 ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_pack = {
	.name = "pack",
	.summary = "pack a program and its dependencies into a bundle",
	.run = run,
};
