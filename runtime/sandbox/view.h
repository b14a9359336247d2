/* The view: all of the host that the program may use, as a list that either back end enforces. */
#pragma once

#include "common/system/host_paths.h"
#include "runtime/sandbox/policy.h"

enum access { ACCESS_READ, ACCESS_WRITE, ACCESS_DEVICE, ACCESS_SOCKET };

/* A file or folder of the host. */
struct view_entry {
	const char *path; /* absolute, as it was named; the program uses the same name */
	const char *real; /* with links followed */
	enum access access;
	bool is_folder;
	bool is_granted; /* by read= or write= */
};

struct view {
	const struct policy *policy;
	const char *host_state; /* the tree's folder of what depends on the host, or null */
	const char *terminal; /* the path of the caller's, if a stream is one; or null */
	VECTOR(struct view_entry) entries; /* a folder comes before what is in it */
	string_list environment; /* KEY=VALUE */
	const char *working_folder; /* the caller's, or null if the program starts in its $HOME */
	struct pool pool;
};

/* `host_files` are what else the program may read, such as the host's drivers. */
void view_make(struct view *view, const struct policy *policy, const char *root,
	       const string_list *host_files);
void view_free(struct view *view);
/* The innermost entry that holds a path without links, or null. */
const struct view_entry *view_find(const struct view *view, const char *real);

/* For the parts of view_make. What the host lacks is left out. */
void view_add_path(struct view *view, const char *path, enum access access);
void view_add_host_paths(struct view *view, enum host_path_kind kind, enum access access);
void view_set_variable(struct view *view, const char *name, const char *value);
void view_pass_variable(struct view *view, const char *name);
