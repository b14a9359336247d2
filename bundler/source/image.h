/* Container images: OCI layouts and what `docker save` writes, as folders or archives. */
#pragma once

#include "common/base/error.h"

bool image_recognise(const char *path);

/* Lays the image's layers over `root`. An archive is unpacked at `staging` on the way. */
int image_apply(const char *root, const char *path, const char *staging, struct error *err);
