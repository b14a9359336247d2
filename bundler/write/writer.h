/* The last stage of packing: writes an image as a bundle. */
#pragma once

#include "bundler/image/image.h"
#include "common/base/output.h"

/* Gives the bundle's id, and the tree's size without the copies that it has found. The caller
 * commits the output. */
int writer_write(const struct image *image, enum level level, struct output *output,
		 struct digest *id, uint64_t *tree_size, struct error *err);
