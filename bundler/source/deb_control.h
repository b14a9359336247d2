/* The control archive of a .deb, which describes the package and holds its install scripts. */
#pragma once

#include "bundler/source/metadata.h"
#include "common/base/error.h"

/* Fills in the package's texts, which go into `pool`. Errors do not name `path`. */
int deb_control_read(const char *path, struct pool *pool, struct unpacked_package *package,
		     struct error *err);
