/* The packages that are installed in a source, as dpkg, rpm and conda record them. */
#pragma once

#include "bundler/source/source.h"
#include "common/format/manifest.h"

struct installed_package {
	struct package id;
	const char *key; /* for tables */
	/* The paths that it lists, folders too. They start at `top`, with or without a slash. */
	string_list files;
	const struct source_path *top;
	source_path_list licences; /* files, or folders of them */
};

struct licence_text {
	const struct source_path *real;
	bool is_shared; /* by many packages */
};
typedef VECTOR(struct licence_text) licence_list;

/* Each database is read when it is first needed. */
struct packages;
NEVER_NULL struct packages *packages_new(const struct source *source);
void packages_free(struct packages **packages);

/* The package that lists this path, whose folder must be real; null if none does. */
const struct installed_package *packages_owner(struct packages *packages,
					       const struct source_path *place);

NEVER_NULL const struct source_path *package_file(const struct installed_package *package,
						  const char *listed);
void package_list_licences(const struct installed_package *package, licence_list *texts);
