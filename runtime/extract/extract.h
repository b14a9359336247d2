/* Writable trees outside the cache, each with a launcher that survives a move. */
#pragma once

#include "common/format/bundle.h"

/* `folder` must be missing or empty. It ends up complete, or as it was. */
int tree_extract(struct bundle *bundle, const char *folder, struct error *err);

/* Fills the empty folder `work` with a tree that is to run at `root`. The manifest must be loaded.
 */
int tree_extract_for(const struct bundle *bundle, const char *work, const char *root,
		     struct error *err);
/* Makes the extracted tree in `folder` (a real path) ready to run where it lies now, and gives
 * the root that its programs name. */
int tree_settle(struct bundle *launcher, const char *folder, char **root, struct error *err);
