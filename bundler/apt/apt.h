/* apt in a private configuration. It fetches, solves and checks signatures and hashes, and all that
 * it writes goes into the cache's folder of downloads. Its layout is in docs/cache.md. */
#pragma once

#include "bundler/apt/release.h"
#include "bundler/apt/tools.h"

#define DOWNLOADS "downloads"
#define DOWNLOADED_INDEXES "indexes"
#define DOWNLOADED_PACKAGES "packages"

struct apt {
	const string_list *mirrors, *keyrings; /* as the user gave them */
	const char *folder; /* of downloads */
	const char *configuration;
	int lock_fd;
	string_list unreachable; /* mirrors that are not asked again */
	struct pool pool;
};

/* Waits until no other holdall uses the downloads. Close it even after a failure. */
int apt_open(struct apt *apt, const string_list *mirrors, const string_list *keyrings,
	     struct error *err);
/* Lets others go on. Only the texts in the pool may be used after this. */
void apt_unlock(struct apt *apt);
void apt_close(struct apt *apt);
/* Takes the lock on a folder of downloads, waiting if need be; -1 with errno set on failure. */
int apt_lock_downloads(const char *folder);

/* A run of a tool in that configuration. */
struct tool_run apt_new_run(const struct apt *apt, const char *tool);

/* In mirrors.c: appends the addresses at which the release may be, in the order to try them. */
int apt_list_mirrors(struct apt *apt, const struct target *target, string_list *mirrors,
		     struct error *err);
/* Debian keeps its security updates in a second archive, beside the first. */
NEVER_NULL const char *apt_security_mirror(struct apt *apt, const char *mirror);
/* In keys.c: fills a new folder with the keys that may sign the distribution's indexes. */
int apt_gather_keys(const struct apt *apt, const struct distribution *distribution,
		    const char *folder, struct error *err);
