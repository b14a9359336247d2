/* The .deb files in the cache. Each is named by its SHA-256, and so serves any mirror. */
#pragma once

#include "bundler/apt/apt.h"
#include "bundler/request/lock_file.h"

NEVER_NULL const char *download_path(struct apt *apt, const struct fetched_package *package);
/* Downloads those that the cache lacks. One without an address is sought at each of the mirrors. */
int downloads_fetch(struct apt *apt, const struct target *target,
		    const fetched_package_list *packages, struct error *err);
