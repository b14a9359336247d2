#include "runtime/extract/extract.h"

#include "bundler/verbs/verb.h"

static const char help[] =
	"Usage: holdall extract BUNDLE DIR\n\n"
	"Writes the bundle's files into DIR, which must be new or empty. The tree is\n"
	"writable, and DIR/run starts the program, also after DIR has been moved.\n\n"
	"Example:\n  holdall extract jq.holdall jq-tree && jq-tree/run --version\n";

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
	.summary = "write a bundle out as a tree of files",
	.run = run,
};
