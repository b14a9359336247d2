#include "bundler/describe/json.h"
#include "bundler/describe/sbom.h"
#include "bundler/describe/sizes.h"
#include "bundler/describe/tree.h"
#include "bundler/verbs/verb.h"
#include "common/base/text.h"
#include "common/format/gaps.h"
#include "common/format/summary.h"

static const char help[] =
	"Usage: holdall inspect BUNDLE [--json|--sbom]\n\n"
	"Shows what a bundle contains, why each file was included, and what the machine that\n"
	"runs it must supply. Does not run the bundle.\n\n"
	"  --json   print the full description, with every file, as JSON\n"
	"  --sbom   print the packages and files as a CycloneDX software bill of materials\n\n"
	"Example:\n"
	"  holdall inspect jq.holdall --json | jq -r '.files[].path'\n";

static void print_for_people(const struct bundle *bundle, const struct signer *signer)
{
	const struct manifest *manifest = &bundle->manifest;
	bundle_print_summary(bundle);
	if (signer)
		summary_line("signer",
			     "%s %s, unverified; check it with 'holdall verify --signers'",
			     signer->key_type.text,
			     *signer->fingerprint.text ? signer->fingerprint.text : "certificate");
	putchar('\n');
	dependency_tree_print(manifest);
	if (manifest->packages.count) {
		puts("\nby package");
		package_sizes_print(manifest, SIZE_MAX);
	}
	if (manifest->gaps.count)
		puts("\npacked without");
	vector_each (code, &manifest->gaps)
		print_line_safely("  %s", gap_text(*code) ?: *code);
	if (manifest->repairs.count)
		puts("\nrepairs");
	vector_each (repair, &manifest->repairs)
		print_line_safely("  /%s %s", manifest->entries.items[repair->entry].path,
				  repair->text);
}

static int run(int argc, char **argv, struct error *err)
{
	enum { FORM_TEXT = 0, FORM_JSON = 'j', FORM_SBOM = 's' };
	static const struct option options[] = {
		HELP_OPTION,
		{ .name = "json", .has_arg = no_argument, .val = FORM_JSON },
		{ .name = "sbom", .has_arg = no_argument, .val = FORM_SBOM },
		{ 0 },
	};
	int form = FORM_TEXT;
	for (int found; (found = next_option(argc, argv, ":h", options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG)
			return STATUS_WRONG_CALL;
		if (found == 'h') {
			fputs(help, stdout);
			return STATUS_OK;
		}
		if (form != FORM_TEXT && form != found) {
			error_set(err, NO_CURE, "choose one of --json and --sbom");
			return STATUS_WRONG_CALL;
		}
		form = found;
	}
	if (expect_operands(argc, argv, 1, "BUNDLE", err) < 0)
		return STATUS_WRONG_CALL;

	const char *path = argv[optind];
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	struct signer signer;
	if (bundle_open(path, &bundle, err) < 0 || bundle_load_manifest(&bundle, err) < 0 ||
	    (bundle.signature_size && signer_read(&bundle, &signer, err) < 0)) {
		error_add_context(err, "%s", path);
		return STATUS_FAILED;
	}
	if (form == FORM_JSON)
		json_print_bundle(&bundle, bundle.signature_size ? &signer : NULL);
	else if (form == FORM_SBOM)
		sbom_print(&bundle);
	else
		print_for_people(&bundle, bundle.signature_size ? &signer : NULL);
	return STATUS_OK;
}

const struct verb verb_inspect = { "inspect", "show what a bundle contains, and why", run };
