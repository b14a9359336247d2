/* The repair that keeps a file's own search paths and path-valued needs inside the tree. */
#pragma once

#include "bundler/elf/edits.h"
#include "bundler/elf/facts.h"

/* What follows $ORIGIN at the start of a path, or null. */
const char *after_origin(const char *path);

/* Whether a path in a file whose folder is `depth` deep in the tree stays inside the tree. */
bool search_path_stays_inside(const char *path, size_t depth);

bool search_paths_need_repair(const struct elf_facts *elf, size_t depth);

/* An RPATH comes before the library path, and a RUNPATH after it. Where the tree holds two
 * libraries of one name, a file's list may have to change sides: `new_tag` is then not 0. */
void search_paths_repair(struct elf_image *image, size_t depth, int64_t new_tag,
			 struct edits *edits);
