#include "bundler/compare/make_patch.h"
#include "bundler/compare/report.h"
#include "bundler/verbs/verb.h"
#include "common/base/files.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/verify.h"

static const char help[] =
	"Usage: holdall diff OLD NEW [--json] [-o PATCH]\n\n"
	"Shows which settings, packages and files were added, removed or changed between two\n"
	"bundles. Runs neither bundle, and exits with 0 whether or not they differ.\n\n"
	"  -o, --output PATCH   also write a patch that turns OLD into NEW\n"
	"      --json           print the differences as JSON\n\n"
	"Example:\n"
	"  holdall diff app-1.holdall app-2.holdall -o 1-to-2.patch\n";

static int load(const char *path, const char *patch, struct bundle *bundle, struct error *err)
{
	if (bundle_open(path, bundle, err) < 0 || bundle_load_manifest(bundle, err) < 0)
		return fail_in(err, "%s", path);
	if (!patch)
		return 0;
	if (is_file_at(bundle->fd, patch))
		return fail(err, cure("choose another name with -o"),
			    "%s: the output would overwrite the input %s", patch, path);
	/* Otherwise only the receiver would find out. */
	return bundle_verify_bytes(bundle, err) < 0 ? fail_in(err, "%s", path) : 0;
}

static void warn_of_other_signer(const struct changes *changes)
{
	vector_each (change, &changes->settings)
		if (change->old && text_equal(change->old->kind, "signer"))
			warn("other-signer",
			     cure("sign the new bundle with the same key, and create the patch "
				  "again"),
			     "the old bundle is signed, so it will refuse this patch");
}

static int write_patch(struct diff_report *report, struct error *err)
{
	cleanup(output_close) struct output output;
	if (output_open(&output, report->patch_path, ELSEWHERE_WITH_OPTION, err) < 0 ||
	    output_forbid_execution(&output, err) < 0 ||
	    patch_make(report->old, report->new, &output, err) < 0)
		return -1;
	warn_of_other_signer(report->changes);
	report->patch_size = output.size;
	return output_commit(&output, err);
}

static int diff(char *const *paths, const char *patch, bool is_json, struct error *err)
{
	cleanup(bundle_close) struct bundle old = BUNDLE_CLOSED, new = BUNDLE_CLOSED;
	if (load(paths[0], patch, &old, err) < 0 || load(paths[1], patch, &new, err) < 0)
		return -1;
	cleanup(changes_free) struct changes changes;
	changes_find(&old, &new, &changes);
	struct diff_report report = {
		.old = &old, .new = &new, .changes = &changes, .patch_path = patch
	};
	if (patch && write_patch(&report, err) < 0)
		return -1;
	if (is_json)
		diff_report_print_json(&report);
	else
		diff_report_print(&report);
	return 0;
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct option options[] = { HELP_OPTION,
						 { "output", required_argument, NULL, 'o' },
						 { "json", no_argument, NULL, 'j' },
						 { 0 } };
	const char *patch = NULL;
	bool is_json = false;
	for (int found; (found = next_option(argc, argv, ":ho:", options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG)
			return STATUS_WRONG_CALL;
		if (found == 'h') {
			fputs(help, stdout);
			return STATUS_OK;
		}
		if (found == 'j')
			is_json = true;
		else
			patch = optarg;
	}
	if (expect_operands(argc, argv, 2, "OLD and NEW", err) < 0)
		return STATUS_WRONG_CALL;
	return diff(argv + optind, patch, is_json, err) < 0 ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_diff = {
	.name = "diff",
	.summary = "show what changed between two bundles, and write a patch",
	.run = run,
};
