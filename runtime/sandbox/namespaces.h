/* The back end that gives the program its own root, process ids, IPC and network. */
#pragma once

#include "runtime/sandbox/setup.h"

#include <sys/types.h>

#define NAMESPACE_HOME "/home/sandbox"

/* Like fork, into new namespaces, where the child is process 1. */
pid_t namespaces_fork(const struct policy *policy);
/* For that child: maps the ids, and enters a root that holds only the view and the bundle's paths.
 */
int namespaces_build_root(const struct setup *setup, struct error *err);
