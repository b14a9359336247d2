/* Says which file a bare name in a part may mean: one beside it, or a program in a bin folder. */
#pragma once

#include "bundler/gather/gathering.h"

enum { PROGRAM_INDEX_BITS = 1 << 20 };

/* All zeros is the empty one. */
struct program_index {
	const struct gathering *gathering;
	struct table folders; /* those that have been listed */
	/* A bit for the hash of each name in them. A large program holds millions of words. */
	uint8_t filter[PROGRAM_INDEX_BITS / 8];
};

/* Lists the folders in which this part's names are looked for. */
void program_index_prepare(struct program_index *index, const struct gathering *gathering,
			   const struct part *part);
/* Quick, and true for every name that `program_index_find` could find. */
bool program_index_may_have(const struct program_index *index, const char *name);
/* Null if there is none. */
const struct source_path *program_index_find(const struct program_index *index,
					     const struct part *part, const char *name);
/* The same, but not in the part's private folder. */
const struct source_path *program_index_find_on_path(const struct program_index *index,
						     const struct part *part, const char *name);
void program_index_free(struct program_index *index);
