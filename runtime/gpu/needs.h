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
	string_list settled; /* names that have a link or a forwarder already */
	override_list overrides;
};

/* Links what `driver` needs, and so on, and notes what must take the place of the bundle's. */
int driver_needs_meet(struct driver_needs *needs, const struct library *driver, struct error *err);
void driver_needs_free(struct driver_needs *needs);
