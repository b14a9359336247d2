/* Reads, hashes, compresses and writes the payload, on all cores. */
#pragma once

#include "bundler/image/image.h"
#include "bundler/write/frames.h"
#include "common/base/output.h"
#include "common/base/text.h"

struct payload_order {
	const struct image *image;
	enum level level;
	struct digest stub_digest;
};

struct payload {
	struct entry *entries; /* the image's, with what only their bytes can tell */
	struct digest *digests; /* one for each entry */
	frame_list frames;
	struct short_text encoder;
};

/* It takes unchanged frames from the bundle that the output replaces. Free the payload even after a
 * failure. */
int payload_write(const struct payload_order *order, struct output *output, struct payload *payload,
		  struct error *err);
void payload_free(struct payload *payload);
