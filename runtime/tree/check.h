/* Compares an unpacked tree with its bundle, whose manifest must be loaded. */
#pragma once

#include "common/format/bundle.h"

/* That every entry is there, of its type and size. */
int tree_check_entries(const struct bundle *bundle, int dir_fd, struct error *err);
/* That every byte is right. `root` is where the tree lies. */
int tree_check_content(const struct bundle *bundle, int dir_fd, const char *root,
		       struct error *err);
