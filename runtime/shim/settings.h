/* What the packer and the unpacker write into each copy of the shim. */
#pragma once

#include "common/format/layout.h"

#include <stdint.h>

#define SHIM_MARK "holdall-shim-1"

enum shim_flag {
	SHIM_GLIBC = 1,
	SHIM_HOST_LIBRARIES = 2,
	SHIM_DRIVERS = 4,
	/* The bundle has no paths to redirect. File modes do not bind root, so root still gets the
	 * redirect library, which refuses writes into the tree. */
	SHIM_PRELOAD_ONLY_FOR_ROOT = 8,
};

struct shim_settings {
	char mark[16]; /* how the packer finds this */
	uint32_t flags;
	char root[TREE_ROOT_SIZE]; /* a slot */
	/* Three strings, each ended by a zero: the loader, the library folders and the libraries
	 * to preload. All are paths in the tree, and colons divide those of a list. */
	char text[15 * 1024];
};
