/* The back end that gives the program a root, processes and a network of its own. */
#pragma once

#include "runtime/sandbox/confinement.h"

#include <sys/types.h>

#define NAMESPACE_HOME "/home/sandbox"

/* Like fork, into new namespaces, where the child is process 1. */
pid_t namespaces_fork(const struct policy *policy);
/* For that child: becomes these ids inside, and makes the view its root. */
int namespaces_furnish(const struct view *view, uid_t user, gid_t group, struct error *err);
