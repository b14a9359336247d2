#include "common/format/verify.h"

#include "bundler/verbs/verb.h"
#include "runtime/signature/signature.h"

static const char help[] =
	"Usage: holdall verify BUNDLE [--signers FILE]\n\n"
	"Checks every byte of a bundle, and every file in it, against its SHA-256. Exits with\n"
	"1 if anything differs. Does not run the bundle.\n\n"
	"  --signers FILE   also require a signature by a key in this allowed-signers file\n\n"
	"Example:\n"
	"  holdall verify jq.holdall\n";

static int verify(const char *path, const char *signers, struct error *err)
{
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, err) < 0)
		return -1;
	cleanup_free char *signer = signers ? signature_check_signer(&bundle, signers, err) : NULL;
	if ((signers && !signer) || bundle_verify(&bundle, err) < 0)
		return -1;
	if (signer)
		print_line_safely("%s: intact, and signed by %s", path, signer);
	else
		print_line_safely("%s: intact", path);
	return 0;
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct call_form form = {
		.help = help, .operand_count = 1, .operand_names = "BUNDLE", .option = "signers"
	};
	const char *signers;
	int status;
	if (!read_call(argc, argv, &form, &signers, &status, err))
		return status;
	if (verify(argv[optind], signers, err) < 0) {
		error_add_context(err, "%s", argv[optind]);
		return STATUS_FAILED;
	}
	return STATUS_OK;
}

const struct verb verb_verify = {
	.name = "verify",
	.summary = "check a bundle's hashes and signature",
	.run = run,
};
