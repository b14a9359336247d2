/* Another tree, from which a new one takes small files by hard links. A store, as for large files,
 * would cost each first start a further link for every file.
 *
 * A tree that can lend has a list of its groups' digests. Where a group is in the list, a file is
 * right if it has not changed since the list was written. Any other file is compared first.
 * Borrowing only saves time and space, so nothing here is an error. */
#pragma once

#include "runtime/tree/style.h"

/* A tree with fewer bytes in groups gains too little by lending or borrowing. */
enum { LEAST_LOAN = 32 << 20 };

struct lender {
	int dir_fd;
	struct digest *groups; /* sorted */
	size_t group_count;
	struct timespec listed_at;
	bool may_have_lost_data; /* as by a power cut, which changes no time */
};
#define NO_LENDER ((struct lender){ .dir_fd = -1 })

/* Whether a tree of this manifest takes part at all. */
bool lender_suits(const struct manifest *manifest);
/* For a tree that has just been unpacked. */
void lender_list_groups(const struct manifest *manifest, int dir_fd);

/* Gives one without groups if the tree has no list. */
struct lender lender_open(const char *root);
void lender_close(struct lender *lender);
bool lender_is_newer(const struct lender *lender, const struct lender *other);
bool lender_has_group(const struct lender *lender, const struct frame *group);
/* The size of the manifest's groups that it has. */
uint64_t lender_common_size(const struct lender *lender, const struct manifest *manifest);

/* These link the lender's file into the tree `dir_fd`, and say whether they did. */

/* For a file in a group that the lender has. */
bool lender_link_if_unchanged(const struct lender *lender, const struct entry *entry, int dir_fd);
bool lender_link_if_equal(const struct lender *lender, const struct entry *entry,
			  const struct tree_style *style, const void *content, int dir_fd);
