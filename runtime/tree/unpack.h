/* Turns a bundle's payload into a tree of files, on all cores. */
#pragma once

#include "common/format/bundle.h"
#include "runtime/tree/lender.h"

#include <stdatomic.h>

struct unpack_target {
	int dir_fd; /* an empty folder that nobody else writes to */
	const char *root; /* where the tree will lie when it runs */
	int store_fd; /* large files that trees share, or -1 */
	const struct lender *lender; /* of small files; may be null */
	struct tree_style style;
	/* For each entry, whether to write it; null for all. Every folder is made, and a wanted
	 * copy's original must be wanted too. */
	const bool *wanted;
	const atomic_int *stop_signal; /* may be null; unpacking fails once it is not 0 */
};

/* The manifest must be loaded. Folders stay writable. After a failure the folder holds a part of
 * the tree; the error's kind says whether the bundle is at fault. */
int tree_unpack(const struct bundle *bundle, const struct unpack_target *target, struct error *err);

/* How many bytes tree_unpack will write. */
uint64_t tree_space_needed(const struct manifest *manifest, const struct unpack_target *target);
/* UINT64_MAX if the file system does not say. */
uint64_t space_available(const char *folder);
/* Fails if the disk of `folder` has less than that. */
int space_require(const char *folder, uint64_t needed, struct error *err);
