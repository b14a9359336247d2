/* Makes the source that a request describes: it fetches the packages of a release that --from
 * names, layers all, and finishes what was unpacked. */
#pragma once

#include "bundler/fetch/fetch.h"

struct assembly {
	struct source *source;
	/* A copy of the request, with each path as this source reads it. */
	struct request request;
	/* The package whose programs PROGRAM stands for; null if it names a program or a folder. */
	const struct unpacked_package *package;
	/* For a lock file: such as "debian:bookworm/i386", or null if nothing was fetched. */
	const char *release;
	struct fetched fetched;
	struct apt apt;
};

/* `lock` is the file that the request names, or all zeros. Free the result even after a failure. */
int assemble(const struct request *request, const struct lock_file *lock, struct assembly *assembly,
	     struct error *err);
void assembly_free(struct assembly *assembly);

/* In host_paths.c. A fetched root has only a distribution's files. So this makes each other
 * absolute path of the request relative, to mean the host's file, unless `own` has it. */
void request_prefer_host_paths(struct request *request, const struct source *own);
/* The relative path for an absolute one of the host. */
NEVER_NULL const char *host_path_relative(const char *absolute, struct pool *pool);
/* Whether an absolute path means the root in any case. */
bool host_path_is_distributions(const char *absolute);
