/* What a run has produced, and whether two kinds of run produce the same.
 *
 * Results often hold a time or a random number. So each kind of run is repeated, and a difference
 * counts only if it is there every time. */
#pragma once

#include "bundler/base/table.h"
#include "common/base/cursor.h"
#include "common/base/hash.h"
#include "common/base/memory.h"

/* One output, or one file. */
struct result {
	const char *name;
	uint64_t size;
	uint64_t checksum;
	VECTOR(uint64_t)
	words; /* the sorted checksums of its words, or of a binary file's pieces */
};

/* All zeros is an empty one. */
struct outcome {
	int status;
	struct table results; /* by name */
	struct pool pool;
};
typedef VECTOR(struct outcome *) outcome_list;

/* `content` may be only the start of the `size` bytes. */
void outcome_add(struct outcome *outcome, const char *name, struct cursor content, uint64_t size);
void outcome_free(struct outcome *outcome);

enum likeness {
	LIKENESS_SAME,
	LIKENESS_OBSCURE, /* a result changes so much from run to run that it shows nothing */
	LIKENESS_UNDECIDED, /* it takes one more run of each kind */
	LIKENESS_DIFFERENT,
};

/* Takes equally many outcomes of each kind, from runs that took turns. Unless they are the same,
 * `*culprit` is the name of a result. */
enum likeness outcomes_compare(const outcome_list *first, const outcome_list *second,
			       const char **culprit);
