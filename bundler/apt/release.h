/* The releases of Debian and Ubuntu, and the value of --from that names one. */
#pragma once

#include "common/base/error.h"

struct release {
	const char *name; /* such as "bullseye" */
	const char *number; /* such as "11"; null for one that holdall does not know */
	int last_month; /* of its free support, as in 202608; 0 if that is not known */
	bool is_interim; /* an Ubuntu release without long-term support */
};

struct distribution {
	const char *id; /* as in --from */
	const char *title;
	const char *components; /* the free one first */
	const char *keyring_package;
	const char *where_old_files_are;
	const struct release *releases; /* newest first; the last has a null name */
};

extern const struct distribution debian, ubuntu;

/* A release for one architecture. */
struct target {
	const struct distribution *distribution;
	struct release release; /* with a null name for "auto" */
	const char *architecture; /* as Debian calls it; null for the program's */
};

/* Whether a value of --from has the form of a release. It may still be the name of a file. */
bool target_is_named_by(const char *text);
/* Reads such a value: DISTRIBUTION:RELEASE[/ARCH]. */
int target_parse(const char *text, struct pool *pool, struct target *target, struct error *err);
/* The reverse. */
NEVER_NULL const char *target_text(const struct target *target, struct pool *pool);
/* Such as "Debian 11 (bullseye)". */
NEVER_NULL const char *target_title(const struct target *target, struct pool *pool);
/* Whether its support has ended, so that nobody signs its indexes anew. */
bool release_is_retired(const struct release *release);
/* By its name or its number; null if holdall does not know it. */
const struct release *release_find(const struct distribution *distribution, const char *name);
