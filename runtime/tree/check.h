/* Compares an unpacked tree with its bundle, whose manifest must be loaded. */
#pragma once

#include "common/format/bundle.h"

enum entry_damage {
	ENTRY_INTACT,
	ENTRY_LOST,
	ENTRY_CHANGED,
	ENTRY_REPLACED, /* by something of another type */
};

/* All zeros is the empty one. */
struct tree_damage {
	_Atomic uint8_t *entries; /* an `enum entry_damage` for each entry of the manifest */
	size_t damaged_count;
	const struct entry *first_damaged;
	string_list added; /* paths in the tree that the bundle does not have */
	struct pool pool;
};

/* Reads every byte. `root` is where the tree lies. It fails only if the bundle cannot be read. */
int tree_compare(const struct bundle *bundle, int dir_fd, const char *root,
		 struct tree_damage *damage, struct error *err);
bool tree_is_damaged(const struct tree_damage *damage);
/* Such as "/usr/bin/jq has changed, and 2 more differ". There must be some damage. */
NEVER_NULL char *tree_damage_text(const struct tree_damage *damage,
				  const struct manifest *manifest);
void tree_damage_free(struct tree_damage *damage);
