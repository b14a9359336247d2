/* Writes a tree's location into the few files that must name it by an absolute path: each
 * program's PT_INTERP, and holdall's own shim. */
#pragma once

#include "common/format/layout.h"
#include "common/format/manifest.h"

/* The bytes that a slot changes. The first are the path's, and may lie past the file's end. */
struct slot_patches {
	size_t count;
	struct slot_patch {
		uint64_t offset;
		size_t size;
		uint8_t bytes[TREE_ROOT_SIZE + 64];
	} items[6];
};

/* False if the path is too long for the slot. */
bool slot_patches_make(const struct manifest *manifest, const struct slot *slot, const char *root,
		       struct slot_patches *patches);
/* For a tree that nothing runs from yet: changes the files in place. `wanted` says for each entry
 * whether the tree has it, and is null if it has all. */
int slots_fill(const struct manifest *manifest, const bool *wanted, int dir_fd, const char *root,
	       struct error *err);

/* For an extracted tree that has moved: replaces each file with a changed copy, and leaves alone
 * those that the user has since removed or replaced. */
int slots_refill(const struct manifest *manifest, int dir_fd, const char *root, struct error *err);
