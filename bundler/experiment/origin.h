/* Where a bundle's files came from, and so where those that it lacks are. */
#pragma once

#include "bundler/assemble/assemble.h"
#include "bundler/gather/placement.h"
#include "bundler/packages/packages.h"
#include "bundler/resolve/resolver.h"
#include "common/format/bundle.h"

struct origin {
	struct assembly assembly;
	struct lock_file lock;
	const struct source *source; /* the root of --from, or else the host */
	struct placement placement;
	struct resolver resolver;
	struct packages *packages;
	/* Whether the source has the bundle's program. If not, its other files would not fit. */
	bool has_program;
	struct mapping ld_cache;
	uint32_t machine;
	struct pool pool;
};

/* Relative paths in the request start at the working directory. What is gone is done without. */
void origin_open(struct origin *origin, const struct request *request, const struct bundle *bundle);
void origin_close(struct origin *origin);

/* The source's path for one in the tree, such as "/usr/bin/jq". It need not exist. */
NEVER_NULL const struct source_path *origin_of(const struct origin *origin, const char *tree_path);
/* The library that the source's loader finds by that name, or null. */
const struct source_path *origin_library(const struct origin *origin, const char *name);
/* The bundle's entry for what a path of the source leads to, or null. */
const struct entry *origin_find_packed(const struct origin *origin, const struct bundle *bundle,
				       const struct source_path *path);
