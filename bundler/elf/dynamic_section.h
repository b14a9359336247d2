/* Repairs a file's dynamic section, above all so that its own paths stay inside the tree. */
#pragma once

#include "bundler/elf/edits.h"
#include "bundler/elf/facts.h"
#include "common/elf/dynamic.h"

/* Whether a path in a file whose folder is `depth` deep in the tree stays inside the tree. */
bool search_path_stays_inside(const char *path, size_t depth);

/* Whether any of its search folders, or a path by which it needs a library, leads outside. */
bool search_paths_need_repair(const struct elf_facts *elf, size_t depth);

/* An RPATH comes before the library path, and a RUNPATH after it. Where the tree holds two
 * libraries of one name, a file's list may have to change sides: `new_tag` is then not 0.
 * The edits' new needs are added too; it returns false if there is no room for them. */
bool dynamic_section_repair(const struct elf_image *image, size_t depth, int64_t new_tag,
			    struct edits *edits);
