/* The bundle that a pack replaces. A frame of it is taken where a new one would have the same
 * bytes, since decompressing is several times as quick as compressing. That only saves time, so
 * nothing here is an error.
 *
 * The file may be a download that its user is rebuilding to compare, so what its manifest says of a
 * frame's content is never believed. */
#pragma once

#include "common/format/payload.h"

struct previous {
	struct bundle bundle;
	VECTOR(struct keyed_frame) frames; /* sorted by their keys */
};

/* It has no frames unless the file is a bundle with that encoder and stub. */
void previous_open(struct previous *previous, const char *path, const char *encoder,
		   struct digest stub_digest);
/* An intact frame with that content, whose packed bytes the reader then holds; or null. */
const struct frame *previous_find(const struct previous *previous, const byte_buffer *content,
				  struct frame_reader *reader);
void previous_close(struct previous *previous);
