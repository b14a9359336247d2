/* Meets the needs of the host's drivers. A process has one library of each name, so where the
 * bundle has one too, that stays unless a driver needs what only the host's newer build has. */
#pragma once

#include "common/base/error.h"
#include "common/format/launch.h"
#include "runtime/gpu/overrides.h"

struct driver_needs {
	const struct launch *launch;
	const char *root;
	struct finder *finder;
	string_list followed;
	VECTOR(const struct library *) openers; /* those of `followed` that are parts of a driver */
	string_list settled; /* names that have a link or a forwarder already */
	override_list overrides;
	/* All goes into `overrides`, and nothing among the links that every start on this host
	 * sees. */
	bool shares_no_links;
	/* What is met now is optional, and no reason to replace a library of the bundle. */
	bool replaces_nothing;
};

/* The bundle's library of that name, or null. */
const struct library *driver_needs_open_own(const struct driver_needs *needs, const char *name);
/* Links what `driver` needs, and so on, and notes what must take the place of the bundle's. */
int driver_needs_meet(struct driver_needs *needs, const struct library *driver, struct error *err);
/* Links the host's library of that name, and meets its needs, unless the bundle has one. `opener`
 * may be null. */
int driver_needs_offer(struct driver_needs *needs, const char *name, const struct library *opener,
		       struct error *err);
/* Offers what the drivers that were met so far open by name. */
int driver_needs_offer_named(struct driver_needs *needs, struct error *err);
void driver_needs_free(struct driver_needs *needs);
