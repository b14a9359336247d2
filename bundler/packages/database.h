/* Between packages.c and the reader of each kind of database. */
#pragma once

#include "bundler/base/table.h"
#include "bundler/packages/packages.h"

struct database {
	const struct source_path *top; /* the root, a conda environment, or a prefix of Python */
	const char *distribution;
	VECTOR(struct installed_package *) packages;
	struct pool *pool;
};

/* Copies the texts of `id`, which may be null. */
NEVER_NULL struct installed_package *database_add(struct database *database, struct package id);

/* Each adds nothing if there is no database of its kind under `top`. */
void dpkg_read(struct database *database);
void rpm_read(struct database *database);
void apk_read(struct database *database);
void conda_read(struct database *database);
void pypi_read(struct database *database);

/* Fills in each package's `related`, and `by_name` with a package_list for each name. */
void database_relate(struct database *database, struct table *by_name);
/* The package that answers to a name, for that architecture if there are several; or null. */
const struct installed_package *database_find(const struct table *by_name, const char *name,
					      const char *architecture);
