/* Reads, hashes, compresses and writes the payload in one pass, on all cores. */
#pragma once

#include "bundler/image/image.h"
#include "bundler/write/frames.h"
#include "bundler/write/output.h"

struct payload {
	struct entry *entries; /* the image's, with what only their bytes can tell */
	struct digest *digests; /* one for each entry */
	frame_list frames;
	struct digest digest;
};

/* Free the payload even after a failure. */
int payload_write(const struct image *image, enum level level, struct output *output,
		  struct payload *payload, struct error *err);
void payload_free(struct payload *payload);
