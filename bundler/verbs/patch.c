#include "bundler/verbs/verb.h"
#include "runtime/patch/apply.h"

static const char help[] =
	"Usage: holdall patch OLD PATCH -o NEW\n\n"
	"Applies a patch that 'holdall diff -o' wrote. It gives the new bundle byte for byte, or\n"
	"nothing. If OLD is signed, the same key must have signed the result.\n\n"
	"  -o, --output NEW   where to write it; this may be OLD, even while that runs\n\n"
	"Example:\n  holdall patch app.holdall 1-to-2.patch -o app.holdall\n";

static int run(int argc, char **argv, struct error *err)
{
	static const struct call_form form = { .help = help,
					       .operand_count = 2,
					       .operand_names = "OLD and PATCH",
					       .option = "output",
					       .letter = 'o',
					       .required_as = "-o NEW" };
	const char *new_path;
	int status;
	if (!read_call(argc, argv, &form, &new_path, &status, err))
		return status;
	cleanup(bundle_close) struct bundle old = BUNDLE_CLOSED;
	if (bundle_open(argv[optind], &old, err) < 0 ||
	    patch_apply(&old, argv[optind + 1], new_path, err) < 0) {
		error_add_context(err, "%s", argv[optind]);
		return STATUS_FAILED;
	}
	return STATUS_OK;
}

const struct verb verb_patch = {
	.name = "patch",
	.summary = "turn a bundle into its next version",
	.run = run,
};
