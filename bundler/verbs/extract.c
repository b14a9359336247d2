#include "runtime/extract/extract.h"

#include "bundler/verbs/verb.h"

static const char help[] =
	"Usage: holdall extract BUNDLE DIR\n\n"
	"Writes the bundle's files into DIR, which must be new or empty. The tree is\n"
	"writable, and DIR/run starts the program, also after DIR has been moved.\n\n"
	"Example:\n  holdall extract jq.holdall jq-tree && jq-tree/run --version\n";

static int run(int argc, char **argv, struct error *err)
{
	int status;
	if (!read_plain_call(argc, argv, help, 2, "BUNDLE and DIR", &status, err))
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
