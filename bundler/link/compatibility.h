/* Compatibility fixes: they keep working what older toolchains and loaders let programs do. */
#pragma once

#include "bundler/link/tree.h"

/* A library that `user` now lists under `name`. */
struct added_need {
	const struct object *user;
	const char *name;
	const struct object *provider;
};
typedef VECTOR(struct added_need) added_need_list;

/* Orders underlinked libraries and grants executable stacks. */
int compatibility_fix(struct tree *tree, added_need_list *added_needs, struct error *err);
