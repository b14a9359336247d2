/* Makes the libraries that a bundle takes from the host visible to its loader: each one, and
 * what it needs, as a link in this host's folder. The folders they lie in stay hidden. */
#pragma once

#include "common/base/error.h"
#include "common/format/launch.h"
#include "runtime/libraries/finder.h"

/* Brings the links of --host-lib for the tree at `root` up to date, and tells `stamp`, which may be
 * null, what they lead to. With a null root it only checks that the host has what is needed. */
int host_libraries_link(const struct launch *launch, const char *root, struct stamp *stamp,
			struct error *err);
/* Where the bundle's loader will look for a host library; null if that folder cannot be made. */
char *host_library_path(const char *root, uint32_t machine, const char *name);
/* Links one name to `library`, or to nothing. */
int host_library_link(const char *root, uint32_t machine, const char *name,
		      const struct library *library, struct error *err);
