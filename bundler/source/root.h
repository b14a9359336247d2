/* The root that --from describes. */
#pragma once

#include "common/base/error.h"

struct root {
	char *path; /* a real path on the host; null for the host itself */
	char *scratch; /* what has to be removed, or null */
	int janitor_fd;
};

/* Layers the sources in order. One folder alone is used where it lies, and never changed. Close
 * the root even after a failure. */
int root_open(struct root *root, const string_list *sources, const char **culprit,
	      struct error *err);
/* A scratch folder with nothing in it yet. */
int root_open_empty(struct root *root, struct error *err);
void root_close(struct root *root);
