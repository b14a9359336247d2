#include "bundler/assemble/assemble.h"
#include "bundler/base/scratch.h"
#include "bundler/source/writing.h"
#include "bundler/verbs/verb.h"
#include "common/base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: holdall make-root RELEASE ARCH DIR PACKAGE... [--mirror URL] [--keyring FILE]\n\n"
	"Unpacks packages of a Debian or Ubuntu release, with all their dependencies, into the\n"
	"new directory DIR, for use with 'holdall pack --from DIR'. Does not require root\n"
	"privileges, and runs none of the packages' scripts.\n\n"
	"  --mirror URL     fetch packages from this mirror\n"
	"  --keyring FILE   also trust these keys to sign the mirror's index\n\n"
	"Example:\n"
	"  holdall make-root bookworm i386 root libc6 libx11-6\n";

static int make_root(struct request *request, const char *folder, struct error *err)
{
	struct stat status;
	if (lstat(folder, &status) == 0)
		return fail(err, cure("specify a new directory"), "%s already exists", folder);
	/* The root is put together beside its place, so that one rename publishes it. */
	cleanup_free char *absolute = path_absolute(folder);
	cleanup_free char *normal = path_normal(absolute ?: folder);
	scratch_use_folder(pool_keep(&request->pool, path_folder(normal)));

	cleanup(assembly_free) struct assembly assembly;
	if (assemble(request, &(struct lock_file){ 0 }, &assembly, err) < 0)
		return -1;
	return source_move_root(assembly.source, folder, err);
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct option options[] = { HELP_OPTION,
						 { "mirror", required_argument, NULL, 'm' },
						 { "keyring", required_argument, NULL, 'k' },
						 { 0 } };
	cleanup(request_free) struct request request;
	request_init(&request);
	for (int found; (found = next_option(argc, argv, ":h", options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG)
			return STATUS_WRONG_CALL;
		if (found == 'h') {
			fputs(help, stdout);
			return STATUS_OK;
		}
		vector_push(found == 'm' ? &request.mirrors : &request.keyrings, optarg);
	}
	if (argc - optind < 4) {
		error_set(err, NO_CURE, "make-root requires RELEASE ARCH DIR PACKAGE...");
		return STATUS_WRONG_CALL;
	}

	const char *release = argv[optind];
	if (!target_is_named_by(release))
		release = pool_format(&request.pool, "%s:%s",
				      release_find(&ubuntu, release) ? ubuntu.id : debian.id,
				      release);
	vector_push(&request.sources,
		    pool_format(&request.pool, "%s/%s", release, argv[optind + 1]));
	for (int i = optind + 3; i < argc; i++)
		pool_split(&request.pool, argv[i], ", ", &request.packages);
	return make_root(&request, argv[optind + 2], err) < 0 ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_make_root = {
	.name = "make-root",
	.summary = "unpack a distribution's packages into a directory to pack from",
	.run = run,
};
