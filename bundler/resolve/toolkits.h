/* Keeps the host's GPU toolkit apart from one that an environment brings. The libraries of a
 * toolkit are made for each other, and a second toolkit adds gigabytes. */
#pragma once

#include "bundler/resolve/resolver.h"

/* Whether it is the name of a library of CUDA or ROCm, or of one that is built for one version. */
bool is_toolkit_library(const char *name);
/* Notes a library that is in the bundle, if it shows that its folder has a toolkit. */
void toolkits_note_library(struct resolver *resolver, const struct source_path *path);
/* For a toolkit's library outside the vendors' folders and those of -L: the vendor's folder that
 * has a toolkit of its own. Null for any other file, and if there is no such folder. */
const struct source_path *toolkits_rival_of(const struct resolver *resolver,
					    const struct source_path *path);
/* Whether it is a part of where hosts keep a toolkit, and the bundle has its own elsewhere. */
bool toolkits_is_hosts_folder(const struct resolver *resolver, const struct source_path *real);
