/* What came, went and changed from one bundle to another. In each change, one of `old` and `new` is
 * null if the thing is only in the other bundle. */
#pragma once

#include "bundler/compare/settings.h"
#include "bundler/describe/sizes.h"

struct file_change {
	const char *path;
	const struct entry *old, *new;
};

struct package_change {
	const struct package_size *old, *new;
};

struct setting_change {
	const struct setting *old, *new;
};

struct changes {
	VECTOR(struct package_change) packages; /* by name */
	VECTOR(struct file_change) files; /* by path; links too, but no folders */
	VECTOR(struct setting_change) settings; /* by kind */
	struct pool pool;
};

/* Both manifests must be loaded. The changes point into them. */
void changes_find(const struct bundle *old, const struct bundle *new, struct changes *changes);
void changes_free(struct changes *changes);
