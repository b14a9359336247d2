/* Lets a traced program run against a source that is not the host, with no root rights. */
#pragma once

#include "bundler/source/source.h"
#include "common/base/error.h"

/* Moves this process, which must have one thread, into namespaces where the source's paths are
 * the real ones. The user's files and the devices keep their usual names as well. */
int enter_root(struct source *source, struct error *err);

/* The source's path for one that such a process has used. */
const char *path_in_source(struct source *source, const char *path);
