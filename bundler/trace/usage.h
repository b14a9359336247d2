/* The files that a traced run used, each once. All zeros is the empty list. */
#pragma once

#include "bundler/base/table.h"
#include "bundler/source/source.h"
#include "bundler/trace/file_call.h"

enum use { USE_LOOKED, USE_LISTED, USE_READ, USE_RUN, USE_WROTE };

struct used_file {
	const struct source_path *path;
	const struct source_path *real; /* null if it is gone */
	enum use use; /* the last in that enum's order, of all that were made of it */
	size_t opening; /* 1 for the first file that was opened, and so on; 0 if it never was */
};
typedef VECTOR(struct used_file *) used_file_list;

struct usage {
	struct table by_path;
	struct table first_by_name; /* of those that were opened */
	struct table written, loaded; /* both by real path */
	used_file_list in_order; /* those that were opened, in that order */
	used_file_list files; /* all, sorted, since threads and children race */
	struct pool pool;
};

void usage_note(struct usage *usage, const struct source_path *path, enum action action);
/* Fills in `files` and their real paths, once the run is over. */
void usage_resolve(struct usage *usage);
/* Whether a file of that name was opened before this one. */
bool usage_opened_before(const struct usage *usage, const char *name, const struct used_file *file);
bool usage_loaded(const struct usage *usage, const struct used_file *file);
void usage_free(struct usage *usage);
