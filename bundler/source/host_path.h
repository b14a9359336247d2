/* For handing a source's file to code that can only open it by name, such as another program. */
#pragma once

#include "bundler/source/source.h"

/* Where the host has what `path` leads to; null with errno set on failure. Never show or keep it.
 */
char *source_host_path(const struct source_path *path);
