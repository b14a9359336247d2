/* Chooses a release and its packages for a request, or takes those of a lock file, and downloads
 * them. */
#pragma once

#include "bundler/apt/apt.h"
#include "bundler/fetch/needs.h"
#include "bundler/request/lock_file.h"

struct fetched {
	struct target target; /* with its release and its architecture */
	fetched_package_list packages; /* by name; the caller frees the list, and `apt` the texts */
};

int fetch_for_needs(struct apt *apt, const struct target *asked, const struct needs *needs,
		    struct fetched *fetched, struct error *err);
/* For a lock that has a release. `path` is only for messages. */
int fetch_locked(struct apt *apt, const struct target *asked, const struct lock_file *lock,
		 const char *path, struct fetched *fetched, struct error *err);
