/* Finds the package of a release that has each library, and confirms it by the package's files. */
#pragma once

#include "bundler/fetch/index.h"
#include "bundler/fetch/needs.h"

/* What a release lacks. */
struct gaps {
	string_list texts; /* such as "libssl.so.1.1", or "libc.so.6 with GLIBC_2.38" */
	bool is_too_old; /* so every older release lacks it too */
};

/* Appends the packages' names to `packages`. Texts go into the pool of the repository's apt. */
int libraries_find(const struct repository *repository, struct package_index *index,
		   const struct needs *needs, string_list *packages, struct gaps *gaps,
		   struct error *err);
