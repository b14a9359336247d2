/* Container images: OCI layouts and what `docker save` writes, as folders or archives. */
#pragma once

#include "bundler/source/root.h"

bool container_image_recognise(const char *path);
/* Lays the image's layers over the root, and gives the root its settings. */
int container_image_apply(struct root *root, const char *path, const struct layer_options *choice,
			  struct error *err);
