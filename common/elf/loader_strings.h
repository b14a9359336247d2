/* The host's files and folders that a loader searches are plain strings in its file. Changing one
 * byte of each keeps the loader from finding them: "/lib" becomes "/#ib", which has the same length
 * and which only root could create. */
#pragma once

#include "common/base/cursor.h"
#include "common/base/memory.h"

#define LOADER_GARBLE_BYTE '#'

struct loader_strings {
	bool is_musl;
	string_list default_folders;
	VECTOR(uint64_t) garble_offsets; /* the offsets that are to get LOADER_GARBLE_BYTE */
};

/* Null if the file is neither glibc's loader nor musl's. The result lives as long as `pool`. */
const struct loader_strings *loader_strings_read(struct cursor file, struct pool *pool);
