/* Makes the next version of a bundle from the last one and a patch, on all cores. */
#pragma once

#include "common/format/bundle.h"

/* The new file appears whole or not at all, and may be the old one. Errors name the patch or the
 * new file where one of those is at fault, but never the old bundle. */
int patch_apply(struct bundle *old, const char *patch_path, const char *new_path,
		struct error *err);
