/* Makes the libraries that a bundle takes from the host visible to its loader: each one, and
 * what it needs, as a link in this host's folder. The folders they lie in stay hidden. */
#pragma once

#include "runtime/format/launch.h"

/* Brings the links for the tree at `root` up to date with the host. With a null root it only
 * checks that the host has what is needed. */
int host_libraries_link(const struct launch *launch, const char *root, struct error *err);
