/* Trees that share small files are a family.
 *
 * A write by one of them to a shared file would reach the others, and those files are too many to
 * test at every start. So the family has one file, linked into each member's hosts' folder, that
 * names the member that ran last. Any other tests the status of all its entries before it runs. */
#pragma once

#include "runtime/cache/site.h"
#include "runtime/tree/lender.h"

/* The newest tree in the site's place that has enough of its groups. The site joins its family. */
struct lender family_find_lender(const struct site *site);
/* Whether the tree has no family, or was the last of it to run. */
bool family_allows_start(const struct site *site, int dir_fd);
/* For a tree that has just been built or checked. */
void family_note_start(const struct site *site, int dir_fd);
