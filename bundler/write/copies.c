#include "bundler/write/copies.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Smaller files mostly meet their twin in the same frame, where zstd finds it. */
enum { SMALLEST_COPY = 64 * 1024, BLOCK_SIZE = 64 * 1024, MAX_COMPARISONS = 16 };

typedef VECTOR(uint32_t) index_list;

static bool may_be_equal(const struct image *image, uint32_t a, uint32_t b)
{
	const struct entry *entries = image->manifest.entries.items;
	if (entries[a].flags != entries[b].flags || entries[a].time != entries[b].time)
		return false;
	const struct slot *first = image->contents[a].slot, *second = image->contents[b].slot;
	return first && second ? first->interpreter == second->interpreter : first == second;
}

/* For two files of one size. Returns 1 if they are equal. */
static int compare_content(const struct image *image, uint32_t a, uint32_t b, struct error *err)
{
	cleanup_free uint8_t *first = xmalloc(BLOCK_SIZE), *second = xmalloc(BLOCK_SIZE);
	uint64_t total = image->manifest.entries.items[a].size;
	for (uint64_t at = 0; at < total; at += BLOCK_SIZE) {
		size_t size = MIN(BLOCK_SIZE, total - at);
		if (image_read(image, a, first, size, at, err) < 0 ||
		    image_read(image, b, second, size, at, err) < 0)
			return -1;
		if (memcmp(first, second, size) != 0)
			return 0;
	}
	return 1;
}

static int compare_sizes(const void *a, const void *b, void *entries)
{
	uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
	const struct entry *list = entries;
	if (list[first].size != list[second].size)
		return list[first].size < list[second].size ? -1 : 1;
	return first < second ? -1 : 1;
}

static int find_original(const struct image *image, uint32_t index, const index_list *originals,
			 struct entry *entry, struct error *err)
{
	vector_each (original, originals) {
		if (!may_be_equal(image, index, *original))
			continue;
		int is_equal = compare_content(image, index, *original, err);
		if (is_equal < 0)
			return -1;
		if (is_equal) {
			entry->type = ENTRY_COPY;
			entry->original = *original;
			break;
		}
	}
	return 0;
}

int copies_mark(const struct image *image, struct entry *entries, struct error *err)
{
	cleanup_vector index_list files = { 0 }, originals = { 0 };
	for (uint32_t i = 0; i < image->manifest.entries.count; i++)
		if (entries[i].type == ENTRY_FILE && entries[i].size >= SMALLEST_COPY)
			vector_push(&files, i);
	if (files.count)
		qsort_r(files.items, files.count, sizeof *files.items, compare_sizes, entries);

	vector_each (index, &files) {
		struct entry *entry = &entries[*index];
		if (originals.count && entries[originals.items[0]].size != entry->size)
			originals.count = 0;
		if (find_original(image, *index, &originals, entry, err) < 0)
			return -1;
		if (entry->type == ENTRY_FILE && originals.count < MAX_COMPARISONS)
			vector_push(&originals, *index);
	}
	return 0;
}
