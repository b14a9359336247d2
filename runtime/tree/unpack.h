/* Turns a bundle's payload into a tree of files, on all cores. */
#pragma once

#include "common/format/bundle.h"

struct unpack_target {
	int dir_fd; /* an empty folder that nobody else writes to */
	const char *root; /* where the tree will lie when it runs; null to leave the slots alone */
	int store_fd; /* large files that trees share, or -1 */
	bool writable;
};

/* The manifest must be loaded. After a failure the folder holds rubbish; the error's kind
 * says whether the bundle is at fault. */
int tree_unpack(const struct bundle *bundle, const struct unpack_target *target, struct error *err);

/* Fails at once if the disk of `folder` cannot hold the tree, given the files that the store holds.
 */
int tree_check_space(const struct bundle *bundle, const char *folder, int store_fd,
		     struct error *err);
