/* Reads glibc's ld.so.cache, in the old and the new format. */
#pragma once

#include "common/base/cursor.h"

#define LD_CACHE_PATH "/etc/ld.so.cache"

struct ld_cache {
	struct cursor entries;
	struct cursor strings;
	size_t entry_size;
};

struct ld_cache_entry {
	const char *name;
	const char *path;
};

/* Bytes that are no cache give an empty one, as they do for the loader. */
struct ld_cache ld_cache_parse(struct cursor file);

/* Steps to the next library for an ELF `machine`. Builds that are tuned for some processors
 * are passed over. */
bool ld_cache_next(struct ld_cache *cache, uint32_t machine, struct ld_cache_entry *entry);
/* Steps to the next such library of that name; null if there is none. */
const char *ld_cache_next_path(struct ld_cache *cache, uint32_t machine, const char *name);
/* The path that the loader would try for `name`, or null. */
const char *ld_cache_find(struct ld_cache cache, uint32_t machine, const char *name);
