#include "bundler/write/cuts.h"

#include <sys/param.h>

enum { BLOCK_SIZE = 64 << 10 };

/* A "gear" hash: each byte shifts the sum by one bit, so it depends on the last 64 bytes. */
struct search {
	uint64_t gears[256];
	uint64_t sum;
	uint64_t threshold; /* a sum below it makes a cut */
};

static void search_start(struct search *search, size_t least)
{
	for (size_t i = 0; i < COUNT(search->gears); i++)
		search->gears[i] = checksum(&(uint8_t){ (uint8_t)i }, 1);
	search->sum = 0;
	search->threshold = UINT64_MAX / (least / 4);
}

/* How many bytes lie before the cut; `size` if there is none. */
static size_t search_in(struct search *search, const uint8_t *data, size_t size)
{
	uint64_t sum = search->sum;
	size_t at = 0;
	for (; at < size; at++) {
		sum = (sum << 1) + search->gears[data[at]];
		if (sum < search->threshold)
			break;
	}
	search->sum = sum;
	return at;
}

/* How far past `least` a cut may lie. A short last piece would compress badly. */
static size_t reach_of(uint64_t size, size_t least)
{
	uint64_t kept = least + least / 2;
	return size > kept ? (size_t)MIN(size - kept, least) : 0;
}

/* With no cut in reach: all that is left, if that is not too much. */
static size_t size_without_cut(uint64_t size, size_t least)
{
	return reach_of(size, least) < least ? (size_t)size : 2 * least;
}

size_t cut_in_memory(const uint8_t *data, size_t size, size_t least)
{
	struct search search;
	search_start(&search, least);
	size_t reach = reach_of(size, least);
	size_t at = reach ? search_in(&search, data + least, reach) : 0;
	return at < reach ? least + at : size_without_cut(size, least);
}

static int cut_piece(const struct image *image, uint32_t entry, uint64_t start, size_t least,
		     size_t *piece, struct error *err)
{
	uint64_t left = image->manifest.entries.items[entry].size - start;
	struct search search;
	search_start(&search, least);
	uint8_t block[BLOCK_SIZE];
	size_t reach = reach_of(left, least);
	for (size_t done = 0; done < reach; done += sizeof block) {
		size_t size = MIN(sizeof block, reach - done);
		if (image_read(image, entry, block, size, start + least + done, err) < 0)
			return -1;
		size_t at = search_in(&search, block, size);
		if (at < size) {
			*piece = least + done + at;
			return 0;
		}
	}
	*piece = size_without_cut(left, least);
	return 0;
}

int cut_file(const struct image *image, uint32_t entry, size_t least, size_list *sizes,
	     struct error *err)
{
	size_t piece;
	for (uint64_t at = 0; at < image->manifest.entries.items[entry].size; at += piece) {
		if (cut_piece(image, entry, at, least, &piece, err) < 0)
			return -1;
		vector_push(sizes, piece);
	}
	return 0;
}
