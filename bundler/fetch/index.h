/* What a repository's Packages and Contents indexes say. */
#pragma once

#include "bundler/apt/repository.h"
#include "bundler/base/table.h"

struct listed_package {
	const char *name;
	const char *summary; /* the first line of its description */
	const char *recommends; /* the field */
	uint64_t installed_size;
	bool is_essential;
	bool is_free; /* in the first component */
};

struct package_index {
	struct table by_name;
	struct table provided; /* a set of names */
	VECTOR(const struct listed_package *) all; /* by name */
	struct pool pool;
};

/* Free it even after a failure. */
int index_read(const struct repository *repository, struct package_index *index, struct error *err);
void index_free(struct package_index *index);

/* A file that Contents lists. */
struct listed_file {
	const char *path; /* without its first slash */
	const struct listed_package *package;
};
typedef VECTOR(struct listed_file) listed_file_list;

/* Appends each file whose name is in the set, if the index has its package. Returns false if there
 * is no usable Contents for that architecture, which may be "all". */
bool index_find_files(const struct repository *repository, struct package_index *index,
		      const char *architecture, const struct table *names, listed_file_list *files);
