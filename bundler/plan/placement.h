/* Where a file of the source goes in the tree, and whether it goes at all. */
#pragma once

#include "bundler/plan/request.h"
#include "bundler/source/source.h"

struct path_map {
	const char *from; /* a real path in the source */
	const char *to;
};

struct placement {
	VECTOR(struct path_map) maps;
	string_list exclusions;
	struct pool *pool;
};

int placement_init(struct placement *placement, const struct request *request,
		   struct source *source, struct pool *pool, struct error *err);

/* The tree's path for a source path whose folder is real. It may be `path` itself. */
NEVER_NULL const char *placement_map(const struct placement *placement, const char *path);

/* The pattern that excludes this source path or a folder above it, or null. */
const char *placement_exclusion(const struct placement *placement, const char *path);
