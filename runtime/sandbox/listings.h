/* Without namespaces, a folder above granted files is listed through a stand-in, which has a link
 * for each of its names that leads to a part of the view. */
#pragma once

#include "runtime/sandbox/confinement.h"

/* The stand-in's path, or null on failure. */
char *listing_make(const struct confinement *confinement, const char *folder);
