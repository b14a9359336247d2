/* Writes the patch from one bundle to another.
 *
 * Both files are cut where their frames end. A piece that the old one has too is copied. The rest
 * is compressed against the part of the old file that lies at about the same place. */
#pragma once

#include "common/base/output.h"
#include "common/format/bundle.h"

/* Both must have their manifests loaded, and a payload. */
int patch_make(const struct bundle *old, const struct bundle *new, struct output *output,
	       struct error *err);
