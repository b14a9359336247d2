/* The packages of one release that meet a request's needs. */
#pragma once

#include "bundler/fetch/libraries.h"

/* Fills in `packages`, or else `gaps`. */
int selection_make(const struct repository *repository, const struct needs *needs,
		   fetched_package_list *packages, struct gaps *gaps, struct error *err);
