#include "runtime/extract/extract.h"

#include "bundler/verbs/verb.h"

static const char help[] =
	"Usage: holdall extract BUNDLE DIR\n\n"
	"Unpacks the bundle into DIR, which must be new or empty. The files are writable.\n"
	"DIR/run launches the program, even after DIR has been moved.\n\n"
	"Example:\n"
	"  holdall extract jq.holdall jq-files && jq-files/run -n '6 * 7'\n";

static int run(int argc, char **argv, struct error *err)
{
	static const struct call_form form = { .help = help,
					       .operand_count = 2,
					       .operand_names = "BUNDLE and DIR" };
	const char *none;
	int status;
	if (!read_call(argc, argv, &form, &none, &status, err))
		return status;
	const char *path = argv[optind];
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, err) < 0 ||
	    tree_extract(&bundle, argv[optind + 1], err) < 0) {
		error_add_context(err, "%s", path);
		return STATUS_FAILED;
	}
	return STATUS_OK;
}

const struct verb verb_extract = {
	.name = "extract",
	.summary = "unpack a bundle into a directory",
	.run = run,
};
