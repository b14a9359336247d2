/* The images in an OCI layout or in what `docker save` writes, and the choice of one. */
#pragma once

#include "bundler/source/source.h"

#include <jansson.h>

#define SAVE_AGAIN cure("save the image again")

struct image_store {
	const struct source *files; /* the names in an image are as untrusted as its layers */
	struct pool pool;
};

struct image_part {
	const char *name;
	const char *sha256; /* in hex; null if the image does not say */
};

struct chosen_image {
	json_t *configuration; /* null if it has none */
	VECTOR(struct image_part) layers;
};

/* Free the result even after a failure. */
int image_list_choose(struct image_store *store, const struct layer_options *choice,
		      struct chosen_image *image, struct error *err);
void chosen_image_free(struct chosen_image *image);
/* Null if the part is missing or fails its hash. */
const struct source_path *image_find_part(const struct image_store *store, struct image_part part,
					  struct error *err);
/* "" unless the object has a string under that key. */
const char *image_text_at(const json_t *object, const char *key);
