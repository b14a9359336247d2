#include "bundler/elf/edits.h"

#include "common/base/cursor.h"

#include <string.h>
#include <sys/param.h>

struct edits *edits_new(struct pool *pool)
{
	struct edits *edits = pool_new(pool, struct edits);
	edits->pool = pool;
	pool_adopt(pool, &edits->patches);
	pool_adopt(pool, &edits->descriptions);
	pool_adopt(pool, &edits->new_needs);
	return edits;
}

void edits_patch(struct edits *edits, uint64_t offset, const void *bytes, size_t size)
{
	void *copy = pool_keep(edits->pool, xmalloc(size));
	memcpy(copy, bytes, size);
	vector_push(&edits->patches,
		    (struct patch){ .offset = offset, .size = size, .bytes = copy });
}

void edits_patch_number(struct edits *edits, uint64_t offset, uint64_t value, size_t size)
{
	uint8_t bytes[8];
	store_number(bytes, value, size);
	edits_patch(edits, offset, bytes, size);
}

void edits_apply(const struct edits *edits, uint8_t *part, size_t size, uint64_t offset)
{
	if (!edits)
		return;
	vector_each (patch, &edits->patches) {
		uint64_t start = MAX(patch->offset, offset);
		uint64_t end = MIN(patch->offset + patch->size, offset + size);
		if (start < end)
			memcpy(part + (start - offset),
			       (const uint8_t *)patch->bytes + (start - patch->offset),
			       end - start);
	}
}
