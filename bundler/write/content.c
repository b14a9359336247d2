#include "bundler/write/content.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Smaller files mostly meet their twin in the same frame, where zstd finds it. */
enum { SMALLEST_COPY = 64 * 1024, BLOCK_SIZE = 64 * 1024, MAX_COMPARISONS = 16 };

static int read_from_source(const struct source *source, const struct node *node, uint8_t *to,
			    size_t size, uint64_t offset, struct error *err)
{
	cleanup_free char *host_path = source_host_path(source, node->origin);
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, host_path);
	struct stat status;
	if (fd < 0 || (read_exactly(fd, to, size, offset) < 0 && errno != ENODATA) ||
	    fstat(fd, &status) < 0)
		return fail_errno(err, cure("make it readable, or --exclude it"), "cannot read %s",
				  node->origin);
	if ((uint64_t)status.st_size != node->size || errno == ENODATA ||
	    change_time(&status) != node->changed_at)
		return fail(err, cure("pack again, or --exclude it"),
			    "%s changed while it was packed", node->origin);
	return 0;
}

int content_read(const struct source *source, const struct node *node, uint8_t *to, size_t size,
		 uint64_t offset, struct error *err)
{
	errno = 0;
	if (node->data)
		memcpy(to, (const uint8_t *)node->data + offset, size);
	else if (read_from_source(source, node, to, size, offset, err) < 0)
		return -1;
	edits_apply(node->edits, to, size, offset);
	return 0;
}

/* Returns 1 if they are equal. Files that differ mostly do so in their first block. */
static int compare_content(const struct source *source, const struct node *a, const struct node *b,
			   struct error *err)
{
	cleanup_free uint8_t *first = xmalloc(BLOCK_SIZE), *second = xmalloc(BLOCK_SIZE);
	for (uint64_t at = 0; at < a->size; at += BLOCK_SIZE) {
		size_t size = MIN(BLOCK_SIZE, a->size - at);
		if (content_read(source, a, first, size, at, err) < 0 ||
		    content_read(source, b, second, size, at, err) < 0)
			return -1;
		if (memcmp(first, second, size) != 0)
			return 0;
	}
	return 1;
}

static int compare_sizes(const void *a, const void *b)
{
	const struct node *first = *(struct node *const *)a, *second = *(struct node *const *)b;
	if (first->size != second->size)
		return first->size < second->size ? -1 : 1;
	return strcmp(first->path, second->path);
}

static bool may_be_twins(const struct node *a, const struct node *b)
{
	return a->flags == b->flags && a->time == b->time && !a->slot == !b->slot &&
	       (!a->slot || a->slot->interpreter == b->slot->interpreter);
}

int content_mark_copies(const struct source *source, const node_list *nodes, struct error *err)
{
	cleanup_vector node_list files = { 0 }, originals = { 0 };
	vector_each (node, nodes)
		if ((*node)->type == ENTRY_FILE && (*node)->size >= SMALLEST_COPY)
			vector_push(&files, *node);
	if (files.count)
		qsort(files.items, files.count, sizeof(struct node *), compare_sizes);

	vector_each (file, &files) {
		struct node *node = *file;
		if (originals.count && originals.items[0]->size != node->size)
			originals.count = 0;
		vector_each (original, &originals) {
			int equal = may_be_twins(node, *original) ?
					    compare_content(source, node, *original, err) :
					    0;
			if (equal < 0)
				return -1;
			if (equal) {
				node->type = ENTRY_COPY;
				node->original = *original;
				break;
			}
		}
		if (!node->original && originals.count < MAX_COMPARISONS)
			vector_push(&originals, node);
	}
	return 0;
}
