/* Writes and repairs a cached tree. The caller has loaded the manifest, and holds the tree's build
 * lock where locks work. */
#pragma once

#include "runtime/cache/site.h"
#include "runtime/tree/check.h"

/* Unpacks the tree in the work area and publishes it by one rename. Returns 1 if it did, and 0 if
 * another process was quicker. The tree still needs build_seal. */
int build_publish(const struct site *site, struct error *err);
/* Creates those of the lock, the state and the link to the hosts' folder that are missing. */
int build_add_bookkeeping(const struct site *site, int dir_fd, struct error *err);
/* Undoes the damage in place. The tree still needs build_seal. */
int build_repair(const struct site *site, const struct tree_damage *damage, int dir_fd,
		 struct error *err);
/* Makes a published tree read-only, and records that it matches its bundle. */
int build_seal(const struct site *site, int dir_fd, struct error *err);
