/* The patterns of --exclude. */
#pragma once

#include "bundler/gather/placement.h"

struct exclusion {
	const char *given; /* as the request has it */
	const char *pattern;
	bool is_at_hand;
	bool has_matched;
};

struct exclusions {
	VECTOR(struct exclusion) list;
	const struct placement *placement;
	const struct source *source;
};

void exclusions_init(struct exclusions *exclusions, const struct request *request,
		     const struct source *source, const struct placement *placement);
/* What excludes this path or a folder above it, as the request has it; or null. */
const char *exclusions_match(struct exclusions *exclusions, const struct source_path *place);
/* Whether any does. This does not count as a pattern's match. */
bool exclusions_cover(const struct exclusions *exclusions, const struct source_path *place);
/* Warns of each pattern that has matched nothing. It fails instead if that is due to the way a
 * recipe's line is typed, since the files that the line means would then be shipped. */
int exclusions_check(const struct exclusions *exclusions, const struct request *request,
		     const source_path_list *packed, struct error *err);
