/* What --paths mount shows at the original paths: the same that the redirect library serves. */
#pragma once

#include "bundler/link/redirect_entries.h"
#include "bundler/link/tree.h"

/* Appends them sorted by place, so that a folder comes before what lies in it. */
void mounts_list(struct tree *tree, const struct redirect_entries *entries, mount_list *mounts);
