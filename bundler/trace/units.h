/* What belongs together with a file. One run loads one plug-in and reads one data file, but the
 * next needs their neighbours, so the unit to pack is the folder of plug-ins or of the package. */
#pragma once

#include "bundler/trace/judge.h"

/* All zeros but the judge is a new one. */
struct units {
	const struct judge *judge;
	struct table answers; /* about folders */
	struct pool pool;
};

void units_free(struct units *units);

/* The real folder to pack whole for the file at this place, or null if it stands alone. No such
 * folder holds a secret, or lies among the user's own files. */
const struct source_path *units_folder_of(struct units *units, const struct source_path *place,
					  bool is_plugin);
/* Whether unrelated programs keep their files in it, as in /usr/lib. */
bool folder_is_shared(const struct source_path *folder);
/* Whether a real folder is not shared, not the user's base, and free of secrets. */
bool units_may_take_whole(struct units *units, const struct source_path *folder);
