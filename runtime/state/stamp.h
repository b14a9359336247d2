/* Remembers which of the host's files a result came from, so that a later start can tell with a
 * few stat calls that it still holds. */
#pragma once

#include "common/base/memory.h"

/* All zeros is the empty one. */
struct stamp {
	string_list watched;
	string_list used; /* what the program itself will open, watched or not */
	byte_buffer states; /* of each watched path, when it was first looked at */
	const char *result;
	struct pool pool;
};

/* The path need not exist. */
void stamp_watch(struct stamp *stamp, const char *path);
void stamp_use(struct stamp *stamp, const char *path);
int stamp_save(const struct stamp *stamp, const char *file);
/* Gives `result` and `used` if the file is there and nothing that it watches has changed. */
bool stamp_load(struct stamp *stamp, const char *file);
void stamp_free(struct stamp *stamp);
