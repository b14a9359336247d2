/* Fills an empty folder with a tree, or leaves it as it was.
 *
 * The folder keeps its identity, since it may be a mount point or someone's working directory. So
 * the tree is built in a hidden folder inside it and then moved up. Each move is noted first, so
 * that it can be undone: by this process, or after a kill by the next one. */
#pragma once

#include "common/base/error.h"

struct staging {
	const char *root;
	const char *folder; /* the hidden one; null unless it is ours to remove */
	const char *tree; /* where to build */
	const char *moves; /* a link for each name that is moved up, to its inode number */
	int lock_fd;
	struct pool pool;
};

/* Fails unless `root`, a real path, is empty but for what a killed extraction left. Close the
 * staging even then. */
int staging_open(struct staging *staging, const char *root, struct error *err);
int staging_publish(struct staging *staging, struct error *err);
/* Removes the hidden folder, and what was moved up unless that was the whole tree. */
void staging_close(struct staging *staging);
