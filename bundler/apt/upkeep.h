/* The downloads, as `holdall cache` sees them. `cache` is the folder that holds DOWNLOADS. */
#pragma once

#include "common/base/error.h"

/* The size in bytes of the packages and indexes there. */
uint64_t downloads_size(const char *cache);
/* Removes those that were last used that many seconds ago, and adds their size to `*freed`. */
int downloads_remove(const char *cache, long seconds, uint64_t *freed, struct error *err);
