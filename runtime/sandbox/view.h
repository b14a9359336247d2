/* All of the host that a sandbox shows, as a list that either back end can enforce. */
#pragma once

#include "runtime/sandbox/policy.h"

enum access { ACCESS_READ, ACCESS_WRITE, ACCESS_DEVICE, ACCESS_SOCKET };

struct opening {
	const char *path; /* as it is called, inside too */
	const char *real;
	enum access access;
	bool is_folder;
	bool is_granted; /* by read= or write= */
};

struct view {
	const struct policy *policy;
	const char *host_state; /* the tree's folder of what depends on the host, or null */
	VECTOR(struct opening) openings; /* a folder comes before what is in it */
	string_list environment; /* KEY=VALUE */
	const char *working_folder; /* null if the caller's is of no use inside */
	struct pool pool;
};

/* `host_files` are the libraries and drivers that the program takes from the host. */
void view_make(struct view *view, const struct policy *policy, const char *root,
	       const string_list *host_files);
void view_free(struct view *view);
/* The innermost opening that holds a real path, or null. */
const struct opening *view_find(const struct view *view, const char *real);
