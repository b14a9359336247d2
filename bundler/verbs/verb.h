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
	verb_run, verb_export, verb_make_root, verb_cache;

/* The id of --help in every verb's options. */
#define HELP_OPTION                            \
	{                                      \
		"help", no_argument, NULL, 'h' \
	}
enum { OPTIONS_END = -1, OPTIONS_WRONG = -2 };

/* getopt_long with holdall's messages. `letters` starts with a colon, or with "+:" or "-:". */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
		struct error *err);

/* Moves what follows "--" to `rest`, and returns how many arguments are left. */
int split_at_dashes(int argc, char **argv, string_list *rest);

/* Fails unless exactly `count` operands are left; `names` says which, as in "BUNDLE DIR". */
int expect_operands(int argc, char **argv, int count, const char *names, struct error *err);

/* For a verb with no option but --help: returns true if it should go on with its operands at
 * argv[optind], and otherwise sets the exit status. */
bool read_plain_call(int argc, char **argv, const char *help, int count, const char *names,
		     int *status, struct error *err);

/* Reads a whole call of `pack`, with its recipe. It may reorder `argv`. */
struct request;
int pack_read_request(int argc, char **argv, struct request *request, struct error *err);
