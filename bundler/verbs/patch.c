#include "bundler/verbs/verb.h"
#include "runtime/patch/apply.h"

static const char help[] =
	"Usage: holdall patch OLD PATCH -o NEW\n\n"
	"Applies a patch from 'holdall diff -o' to the bundle OLD. Either the result is the\n"
	"new bundle byte for byte, or nothing is written. If OLD is signed, the result must be\n"
	"signed by the same key.\n\n"
	"  -o, --output NEW   write the result to NEW, which may be OLD, even while OLD is "
	"running\n\n"
	"Example:\n"
	"  holdall patch app.holdall 1-to-2.patch -o app.holdall\n";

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
	.summary = "update a bundle by applying a patch",
	.run = run,
};
