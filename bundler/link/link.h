/* The fourth stage of packing: makes the gathered files work together in a tree that can lie
 * anywhere. It adds shims, the redirect library and its table, repairs and licences. */
#pragma once

#include "bundler/link/tree.h"

struct linked {
	struct tree tree;
	struct launch launch;
};

/* Free the result even after a failure. It points into the gathering. */
int link_gathering(const struct gathering *gathering, struct linked *linked, struct error *err);
void linked_free(struct linked *linked);
