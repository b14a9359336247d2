/* Paths that lead to whichever of several places the host has: the certificate store, ALSA's
 * plug-ins, and the packed files for which a rule prefers the host's. */
#pragma once

#include "bundler/link/redirect_entries.h"
#include "bundler/link/tree.h"

/* Adds their keys, or replaces the candidates of those that exist. Returns 1 if there are any, 0 if
 * there are none, or -1. */
int redirect_alternatives_add(struct tree *tree, struct redirect_entries *entries,
			      struct error *err);
