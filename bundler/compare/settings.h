/* What a bundle says apart from its files, as a flat list that can be compared. */
#pragma once

#include "common/format/bundle.h"

struct setting {
	const char *kind; /* such as "variable" */
	const char *name; /* empty if there is only one of its kind */
	const char *value; /* may be empty */
};
typedef VECTOR(struct setting) setting_list;

/* The list lives as long as the pool and the bundle, whose manifest must be loaded. */
NEVER_NULL const setting_list *settings_of(const struct bundle *bundle, struct pool *pool);
