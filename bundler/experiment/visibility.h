/* What a run sees while the host is hidden. All zeros is nothing. */
#pragma once

#include "bundler/base/table.h"
#include "common/base/memory.h"
#include "common/format/launch.h"

/* The tables are sets of real paths. */
struct visibility {
	struct table shown; /* with all that lies under them */
	struct table named; /* those of them that the user has named */
	struct table passable; /* the folders and links on the way to something visible */
	struct table fresh; /* folders that look empty, and in which a run may create files */
	struct table settings; /* the folders where programs keep their settings and caches */
	struct table display; /* those of the shown paths by which a program reaches the display */
	const char *home; /* may be null */
	bool shows_gpu;
	struct pool pool;
};

/* Adds what an empty root has: /proc, the usual devices, /tmp, a home, the working directory and
 * the display. */
void visibility_add_basics(struct visibility *view);
/* Each takes an absolute path or one from the working directory, which need not exist. */
void visibility_show(struct visibility *view, const char *path);
/* Also lets a run create files beside it. */
void visibility_show_named(struct visibility *view, const char *path);
void visibility_free(struct visibility *view);

/* All of these take real paths. */
bool table_has_above(const struct table *table, const char *path);
bool visibility_has(const struct visibility *view, const char *path);
/* Devices and the kernel's files. Only the user can make them visible, since no bundle could bring
 * them. */
bool path_is_hardware(const char *path);
/* Whether a file that a run writes there is a result, and not a cache or a setting. */
bool visibility_holds_results(const struct visibility *view, const char *path);
