/* Lays an archive, a package or a folder over a root.
 *
 * Every name is resolved inside the root, so no entry can write outside it, whatever links came
 * before. Devices are skipped and set-id bits dropped. */
#pragma once

#include "common/base/error.h"

#include <archive.h>

enum layer_kind {
	/* A folder in it may stand for a link to a folder below, as /lib does for /usr/lib. */
	LAYER_FILES,
	/* Its whiteouts remove what lies below. */
	LAYER_IMAGE,
};

/* `root` and `path` are host paths. Errors do not name `path`. */
int layer_apply(const char *root, const char *path, enum layer_kind kind, struct error *err);

/* Null if it is no archive that holdall reads. */
struct archive *layer_open(const char *path, struct error *err);
void layer_close(struct archive **archive);
