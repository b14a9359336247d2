/* The verbs of the command line, and what they share in reading it. */
#pragma once

#include "common/base/error.h"

#include <getopt.h>

enum exit_status { STATUS_OK, STATUS_FAILED, STATUS_WRONG_CALL };

struct verb {
	const char *name;
	const char *summary;
	/* `argv[0]` is the verb. main prints the error, unless its text is empty. */
	int (*run)(int argc, char **argv, struct error *err);
};

extern const struct verb verb_pack, verb_inspect, verb_verify, verb_extract, verb_test, verb_doctor,
	verb_run, verb_diff, verb_patch, verb_sign, verb_export, verb_make_root, verb_cache;

/* The id of --help in every verb's options. */
#define HELP_OPTION                            \
	{                                      \
		"help", no_argument, NULL, 'h' \
	}
enum { OPTIONS_END = -1, OPTIONS_WRONG = -2 };

/* getopt_long with holdall's messages. `letters` starts with a colon, or with "+:". */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
		struct error *err);

/* Moves what follows "--" to `rest`, and returns how many arguments are left. */
int split_at_dashes(int argc, char **argv, string_list *rest);

/* Fails unless exactly `count` operands are left; `names` says which, as in "BUNDLE DIR". */
int expect_operands(int argc, char **argv, int count, const char *names, struct error *err);

/* The call of a verb that has at most one option besides --help. */
struct call_form {
	const char *help;
	int operand_count;
	const char *operand_names;
	const char *option; /* its long name, or null; it takes a value */
	char letter; /* or 0 */
	const char *required_as; /* such as "-o FILE"; null if it may be left out */
};

/* Returns true if the verb should go on with its operands at argv[optind], and otherwise sets the
 * exit status. `*value` is the option's, or null. */
bool read_call(int argc, char **argv, const struct call_form *form, const char **value, int *status,
	       struct error *err);

/* Reads a whole call of `pack`, with its recipe. It may reorder `argv`. */
struct request;
int pack_read_request(int argc, char **argv, struct request *request, struct error *err);
