#include "common/format/verify.h"

#include "bundler/verbs/verb.h"
#include "common/base/text.h"

static const char help[] =
	"Usage: holdall verify BUNDLE\n\n"
	"Checks every byte of a bundle, and every file in it, against its SHA-256.\n"
	"Exits 1 if anything differs. Nothing in the bundle is run.\n\n"
	"Example:\n  holdall verify jq.holdall\n";

static int run(int argc, char **argv, struct error *err)
{
	int status;
	if (!read_plain_call(argc, argv, help, 1, "BUNDLE", &status, err))
		return status;
	const char *path = argv[optind];
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, err) < 0 || bundle_verify(&bundle, err) < 0) {
		error_add_context(err, "%s", path);
		return STATUS_FAILED;
	}
	print_line_safely("%s: intact", path);
	return STATUS_OK;
}

const struct verb verb_verify = {
	.name = "verify",
	.summary = "check every byte of a bundle",
	.run = run,
};
