/* Lets a program run against a source that is not the host, with no root rights. */
#pragma once

#include "bundler/source/source.h"

/* Moves this process, which must have one thread, into namespaces where the source is the root.
 * The user's files and the devices keep their usual names. Does nothing for the host. */
int source_enter(const struct source *source, struct error *err);

/* What such a process calls this path; for the caller to free. */
NEVER_NULL char *source_name_inside(const struct source_path *path);
/* The reverse, for an absolute path that such a process has used. */
NEVER_NULL const struct source_path *source_named_inside(const struct source *source,
							 const char *name);
