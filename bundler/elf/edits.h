/* Changes to a file that are made as it is packed. None moves anything or alters its size. */
#pragma once

#include "common/base/memory.h"

struct patch {
	uint64_t offset;
	size_t size;
	const void *bytes;
};

struct edits {
	struct pool *pool;
	VECTOR(struct patch) patches;
	string_list descriptions; /* for inspect */
	string_list new_needs; /* strings of the file that are to become DT_NEEDED entries */
};

NEVER_NULL struct edits *edits_new(struct pool *pool);
/* Copies `bytes`. */
void edits_patch(struct edits *edits, uint64_t offset, const void *bytes, size_t size);
void edits_patch_number(struct edits *edits, uint64_t offset, uint64_t value, size_t size);
#define edits_describe(edits, ...) \
	vector_push(&(edits)->descriptions, pool_format((edits)->pool, __VA_ARGS__))

/* Applies the edits, which may be null, to the part of the file that starts at `offset`. */
void edits_apply(const struct edits *edits, uint8_t *part, size_t size, uint64_t offset);
