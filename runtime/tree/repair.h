/* Mends a tree in place, entry by entry. Its folders and its intact files stay the same objects, so
 * a program that runs from it keeps its working folder and its own path. */
#pragma once

#include "runtime/tree/check.h"
#include "runtime/tree/style.h"

/* The entries to unpack for this damage, as `wanted` of an unpack_target. The caller frees it. */
NEVER_NULL bool *repair_wanted_entries(const struct manifest *manifest,
				       const struct tree_damage *damage);

/* Moves what is not the bundle's from the tree at `root` into the folder `rescued`, which it
 * creates if need be. Returns how many things it moved. */
int repair_rescue_foreign(const struct manifest *manifest, const struct tree_damage *damage,
			  const char *root, const char *rescued, struct error *err);

/* Then moves each damaged entry from the folder `fresh` into the tree. It leaves folders writable.
 */
int repair_replace_damaged(const struct manifest *manifest, const struct tree_damage *damage,
			   const char *fresh, const char *root, struct error *err);

/* Gives each file its mode back, and its time if it has one of its own. */
int repair_file_attributes(const struct manifest *manifest, const struct tree_style *style,
			   int dir_fd);
