/* The fifth stage of packing: the linked tree as the format numbers and orders it. An image is
 * complete and never changes, so any number of threads may read it. */
#pragma once

#include "bundler/link/link.h"

/* Where the bytes of an entry come from. */
struct image_content {
	const struct gathered_file *origin; /* null for what holdall makes */
	const void *data;
	const struct edits *edits;
	const struct slot *slot; /* among the manifest's; may be null */
};

struct image {
	/* It has no frames, digests or copies yet: those depend on the bytes and the compression.
	 */
	struct manifest manifest;
	struct image_content *contents; /* one for each entry */
	const struct launch *launch;
};

/* Fails if the tree is too large for a bundle. Free the image even then. It points into `linked`.
 */
int image_make(const struct linked *linked, struct image *image, struct error *err);
void image_free(struct image *image);

/* Reads from a file with its edits. Fails if the file is no longer the one that was gathered. */
int image_read(const struct image *image, uint32_t entry, uint8_t *to, size_t size, uint64_t offset,
	       struct error *err);
