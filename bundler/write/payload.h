/* Reads, hashes, compresses and writes the payload in one pass, on all cores. */
#pragma once

#include "bundler/write/frames.h"
#include "bundler/write/output.h"

struct payload {
	const struct source *source;
	node_list nodes; /* sorted; each file gets its digest */
	frame_list frames;
	struct digest digest;
};

int payload_write(struct payload *payload, enum level level, struct output *output,
		  struct error *err);
void payload_free(struct payload *payload);
