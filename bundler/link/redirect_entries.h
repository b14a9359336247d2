/* The entries of the redirect table while it is made, and its bytes: see runtime/redirect/table.h.
 */
#pragma once

#include "bundler/base/table.h"
#include "common/base/memory.h"
#include "runtime/redirect/table.h"

struct redirect {
	const char *key; /* the kind's letter, and then the text */
	unsigned flags; /* enum redirect_flag */
	string_list candidates;
};
typedef VECTOR(struct redirect *) redirect_list;

struct redirect_entries {
	struct table by_key;
	struct pool pool;
};

void redirect_entries_free(struct redirect_entries *entries);

/* Null if there is none. */
struct redirect *redirect_find(const struct redirect_entries *entries, enum redirect_kind kind,
			       const char *text);
/* The same, but a missing one is added, with no candidates. */
NEVER_NULL struct redirect *redirect_get(struct redirect_entries *entries, enum redirect_kind kind,
					 const char *text);
/* A candidate on the host, or a word of a setting. The text is copied. */
void redirect_add_candidate(struct redirect_entries *entries, struct redirect *entry,
			    const char *text);
void redirect_add_tree_candidate(struct redirect_entries *entries, struct redirect *entry,
				 const char *path);

/* Adds the entries that only lead the way to others, and gives the table for the caller to free. */
byte_buffer redirect_entries_encode(struct redirect_entries *entries);
