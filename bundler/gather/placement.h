/* Where a file of the source goes in the tree: --map. */
#pragma once

#include "bundler/base/table.h"
#include "bundler/request/request.h"
#include "bundler/source/source.h"

struct path_map {
	const struct source_path *from; /* a real path */
	const char *to;
};

struct placement {
	VECTOR(struct path_map) maps;
	struct pool *pool; /* for the results */
};

int placement_init(struct placement *placement, const struct request *request,
		   const struct source *source, struct pool *pool, struct error *err);
/* The tree's path for a source path whose folder is real. */
NEVER_NULL const char *placement_map(const struct placement *placement,
				     const struct source_path *place);
