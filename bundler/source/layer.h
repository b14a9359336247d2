/* Unpacks an archive or a package over a root.
 *
 * Every name is resolved inside the root, so no entry can write outside it, whatever links came
 * before. Devices are skipped and set-id bits dropped. */
#pragma once

#include "bundler/source/root.h"

enum layer_kind {
	/* A folder in it may stand for a link to a folder below, as /lib does for /usr/lib. */
	LAYER_FILES,
	/* The same, for an archive whose own checksums need not be checked again. */
	LAYER_CHECKED_FILES,
	/* Its whiteouts remove what lies below. */
	LAYER_IMAGE,
};

/* `path` is on the host. Errors do not name it. */
int layer_apply(struct root *root, const char *path, enum layer_kind kind, struct error *err);
