/* Cuts bytes into pieces at places that their content chooses. After an insertion, the later pieces
 * are then mostly the same as before.
 *
 * A piece has at least `least` bytes, a power of two, and on average a quarter more. None has more
 * than 2.5 times that. Only what follows a piece's first `least` bytes is looked at. */
#pragma once

#include "bundler/image/image.h"

typedef VECTOR(size_t) size_list;

/* The size of the first piece. */
size_t cut_in_memory(const uint8_t *data, size_t size, size_t least);
/* Appends the size of each piece of one of the image's files. */
int cut_file(const struct image *image, uint32_t entry, size_t least, size_list *sizes,
	     struct error *err);
