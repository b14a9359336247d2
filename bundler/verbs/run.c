#include "bundler/verbs/verb.h"

#include "common/base/text.h"
#include "runtime/sandbox/policy.h"
#include "runtime/signature/signature.h"
#include "runtime/start/start.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
	"Usage: holdall run [--sandbox] [--allow WHAT]... [--explain] [--signers FILE]\n"
	"                   BUNDLE [ARG...]\n\n"
	"Runs a bundle, and exits with the program's exit status.\n\n"
	"  --sandbox        for a bundle that you do not trust: check its hashes, run none of its\n"
	"                   code outside the sandbox, and permit only what --allow specifies\n"
	"  --allow WHAT     give the sandboxed program access to WHAT, which is one of\n"
	"                   " POLICY_WORDS "\n"
	"  --explain        after the run, list what the sandbox denied, and the --allow for each\n"
	"  --signers FILE   run the bundle only if a key in this allowed-signers file has signed "
	"it\n\n"
	"Example:\n"
	"  holdall run --sandbox --allow read=data.json jq.holdall . data.json\n";

/* The other --holdall- options are answered by the bundle's stub, which is never run here. */
static int take_entry(struct call *call, struct error *err)
{
	const char *rest = *call->arguments ? text_after(*call->arguments, "--holdall-") : NULL;
	if (!rest)
		return 0;
	const char *name = text_after(rest, "entry=");
	if (!name && text_equal(rest, "entry") && call->arguments[1])
		name = *++call->arguments;
	if (!name)
		return fail(err,
			    cure("put --allow and --explain before the bundle, or use the holdall "
				 "subcommand of that name"),
			    "run does not accept %s", *call->arguments);
	call->arguments++;
	return call_choose_entry(call, name, err);
}

static int check_signer(const struct call *call, const char *signers, struct error *err)
{
	if (!signers)
		return 0;
	cleanup_free char *signer = signature_check_signer(&call->bundle, signers, err);
	/* No signature covers the files beside a launcher. */
	return signer ? bundle_refuse_launcher(&call->bundle, err) : -1;
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct option options[] = { HELP_OPTION,
						 { "sandbox", no_argument, NULL, 's' },
						 { "allow", required_argument, NULL, 'a' },
						 { "explain", no_argument, NULL, 'e' },
						 { "signers", required_argument, NULL, 'S' },
						 { 0 } };
	const char *signers = NULL;
	cleanup(call_free) struct call call = { .bundle = BUNDLE_CLOSED, .option_prefix = "--" };
	for (int found; (found = next_option(argc, argv, "+:h", options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG || (found == 'a' && policy_check_word(optarg, err) < 0))
			return STATUS_WRONG_CALL;
		if (found == 'h') {
			fputs(help, stdout);
			return STATUS_OK;
		}
		if (found == 's')
			call.is_distrusted = true;
		else if (found == 'e')
			call.explains = true;
		else if (found == 'S')
			signers = optarg;
		else
			vector_push(&call.grants, optarg);
	}
	if (optind == argc) {
		error_set(err, NO_CURE, "run requires BUNDLE");
		return STATUS_WRONG_CALL;
	}
	reserve_standard_streams();
	const char *path = argv[optind];
	call.argv0 = path;
	cleanup_free char *self = realpath(path, NULL);
	call.self = self ?: path;
	call.arguments = argv + optind + 1;
	int status = EXIT_BUNDLE_FAILED;
	if (bundle_open(path, &call.bundle, err) == 0) {
		call_choose_command(&call, path);
		if (take_entry(&call, err) == 0 && check_signer(&call, signers, err) == 0)
			status = call_start(&call, err);
	} else if (!self) {
		status = EXIT_NOT_FOUND;
	}
	error_add_context(err, "%s", path);
	return status;
}

const struct verb verb_run = {
	.name = "run",
	.summary = "run a bundle, optionally in a sandbox",
	.run = run,
};
