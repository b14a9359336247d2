/* How much of a bundle's unpacked size each package has. */
#pragma once

#include "common/format/manifest.h"

#include <jansson.h>

struct package_size {
	const struct package *package; /* null for the files of no package */
	uint64_t size;
	size_t file_count;
};
typedef VECTOR(struct package_size) package_size_list;

/* The largest first. */
void package_sizes_list(const struct manifest *manifest, package_size_list *sizes);
/* Prints a line for each of the `most` largest, and one for the rest. */
void package_sizes_print(const struct manifest *manifest, size_t most);
NEVER_NULL json_t *package_sizes_json(const struct manifest *manifest);
