/* Where a bundle's commands and menu files go for this user, by the XDG rules. */
#pragma once

#include "common/format/bundle.h"
#include "runtime/desktop/receipt.h"

struct user_folders {
	const char *commands, *data;
	const char *receipt; /* a file, for bundles of that name */
};

int user_folders_find(const char *name, struct pool *pool, struct user_folders *folders,
		      struct error *err);

struct planned_item {
	struct item item;
	const char *content; /* or a link's target */
	size_t size;
};
typedef VECTOR(struct planned_item) plan;

struct plan_order {
	const struct bundle *bundle; /* with its manifest */
	const char *path; /* of the bundle */
	const char *root; /* of its tree */
	const struct user_folders *folders;
};

/* Whether it needs a tree to plan for the bundle. */
bool plan_has_menu_files(const struct manifest *manifest);
int plan_make(const struct plan_order *order, struct pool *pool, plan *items, struct error *err);
