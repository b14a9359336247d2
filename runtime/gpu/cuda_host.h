/* Asks a host's CUDA driver what it can do, in a process of its own. */
#pragma once

#include "common/format/cuda_code.h"
#include "runtime/libraries/finder.h"
#include "runtime/probe/report.h"

/* `probe` runs in a child process, and writes a report on the driver to standard output. */
struct prober {
	void (*probe)(const char *root, const char *driver);
	const char *root;
};

/* The probe in the tree at `root`. */
struct prober prober_of_tree(const char *root);

struct cuda_host {
	const struct library *driver; /* null if the host has none */
	bool is_forward_compatible; /* it is the one of the cuda-compat package */
	bool was_asked;
	struct cuda_report report;
};

/* Finds the driver to use for these files. Unless `must_ask`, it asks only if there is a choice.
 * Without a prober it never does. */
void cuda_host_find(struct finder *finder, const cuda_file_list *files, const struct prober *prober,
		    bool must_ask, struct cuda_host *host);
