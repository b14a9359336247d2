#include "bundler/describe/json.h"
#include "bundler/describe/sbom.h"
#include "bundler/describe/tree.h"
#include "bundler/verbs/verb.h"
#include "common/base/text.h"
#include "common/format/summary.h"

static const char help[] =
	"Usage: holdall inspect BUNDLE [--json|--sbom]\n\n"
	"Shows what is in a bundle, why, and what the host must supply. Nothing in it is run.\n\n"
	"  --json   print every file, for scripts\n"
	"  --sbom   print its packages and files as CycloneDX\n\n"
	"Example:\n  holdall inspect jq.holdall --json | jq -r '.files[].path'\n";

static void print_for_people(const struct bundle *bundle)
{
	const struct manifest *manifest = &bundle->manifest;
	bundle_print_summary(bundle);
	putchar('\n');
	dependency_tree_print(manifest);
	if (manifest->repairs.count)
		puts("\nrepairs");
	vector_each (repair, &manifest->repairs)
		print_line_safely("  /%s %s", manifest->entries.items[repair->entry].path,
				  repair->text);
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct option options[] = { HELP_OPTION,
						 { "json", no_argument, NULL, 'j' },
						 { "sbom", no_argument, NULL, 's' },
						 { 0 } };
	int form = 0;
	for (int found; (found = next_option(argc, argv, ":h", options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG)
			return STATUS_WRONG_CALL;
		if (found == 'h')
			return fputs(help, stdout), STATUS_OK;
		if (form && form != found)
			return error_set(err, NO_CURE, "choose one of --json and --sbom"),
			       STATUS_WRONG_CALL;
		form = found;
	}
	if (expect_operands(argc, argv, 1, "BUNDLE", err) < 0)
		return STATUS_WRONG_CALL;

	const char *path = argv[optind];
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, err) < 0 || bundle_load_manifest(&bundle, err) < 0)
		return error_add_context(err, "%s", path), STATUS_FAILED;
	if (form)
		json_print((form == 's' ? sbom_of_bundle : json_of_bundle)(&bundle));
	else
		print_for_people(&bundle);
	return STATUS_OK;
}

const struct verb verb_inspect = { "inspect", "show what is in a bundle, and why", run };
