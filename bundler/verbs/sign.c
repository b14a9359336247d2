#include "bundler/verbs/verb.h"
#include "common/base/output.h"
#include "common/format/verify.h"
#include "runtime/signature/signature.h"

#include <signal.h>

static const char help[] =
	"Usage: holdall sign BUNDLE --key FILE\n\n"
	"Signs a bundle in place with an OpenSSH key, by running ssh-keygen. Any earlier\n"
	"signature is replaced, and the bundle's id stays the same.\n\n"
	"  --key FILE   a private key, or a public key whose private key is in ssh-agent\n\n"
	"Example:\n"
	"  holdall sign app.holdall --key ~/.ssh/id_ed25519\n";

static int sign(const char *path, const char *key, struct error *err)
{
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, err) < 0)
		return -1;
	if (bundle.trailer.format < FIRST_FORMAT_WITH_SIGNATURE)
		return fail(err, cure("pack it again with this holdall"),
			    "it has format %u, and a bundle of that format would not run once it "
			    "is signed",
			    bundle.trailer.format);
	struct signature_block block;
	if (bundle_verify(&bundle, err) < 0 || signature_make(&bundle, key, &block, err) < 0)
		return -1;

	/* As a new file, since a bundle that is starting cannot be written to. */
	cleanup(output_close) struct output output;
	if (output_open(&output, path, "sign a copy somewhere else", err) < 0 ||
	    output_take_mode(&output, bundle.fd, err) < 0 ||
	    output_start_with(&output, bundle.fd, bundle_unsigned_size(&bundle), err) < 0 ||
	    output_append(&output, &block, sizeof block, err) < 0)
		return -1;
	return output_commit(&output, err);
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct call_form form = { .help = help,
					       .operand_count = 1,
					       .operand_names = "BUNDLE",
					       .option = "key",
					       .required_as = "--key FILE" };
	const char *key;
	int status;
	if (!read_call(argc, argv, &form, &key, &status, err))
		return status;
	if (sign(argv[optind], key, err) < 0) {
		error_add_context(err, "%s", argv[optind]);
		return STATUS_FAILED;
	}
	return STATUS_OK;
}

const struct verb verb_sign = {
	.name = "sign",
	.summary = "sign a bundle with an OpenSSH key",
	.run = run,
};
