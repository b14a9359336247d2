/* Cuts a bundle's file into the pieces that tend to stay the same from one version to the next. */
#pragma once

#include "common/format/bundle.h"

struct piece {
	uint64_t offset, size;
	struct digest digest;
};
typedef VECTOR(struct piece) piece_list;

/* Lists the stub, each frame of the payload and of the manifest, and the rest up to any signature.
 * The manifest must be loaded. */
int pieces_list(const struct bundle *bundle, piece_list *pieces, struct error *err);
