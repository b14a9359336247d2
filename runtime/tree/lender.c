#include "runtime/tree/lender.h"

#include "common/base/files.h"
#include "common/format/layout.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int compare_digests(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct digest));
}

static bool is_listed_group(const struct frame *frame)
{
	return frame->kind == FRAME_GROUP && frame->digest;
}

bool lender_suits(const struct manifest *manifest)
{
	uint64_t size = 0;
	vector_each (frame, &manifest->frames)
		if (is_listed_group(frame))
			size += frame->size;
	return size >= LEAST_LOAN;
}

void lender_list_groups(const struct manifest *manifest, int dir_fd)
{
	cleanup_vector VECTOR(struct digest) groups = { 0 };
	vector_each (frame, &manifest->frames)
		if (is_listed_group(frame))
			vector_push(&groups, *frame->digest);
	if (groups.count == 0)
		return;
	qsort(groups.items, groups.count, sizeof *groups.items, compare_digests);
	cleanup_fd int fd = create_at(dir_fd, TREE_GROUPS, 0444);
	write_exactly(fd, groups.items, groups.count * sizeof *groups.items, 0);
}

struct lender lender_open(const char *root)
{
	struct lender lender = { .dir_fd = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC) };
	cleanup_fd int fd = open_to_read_at(lender.dir_fd, TREE_GROUPS);
	struct stat status;
	size_t size;
	if (fd < 0 || fstat(fd, &status) < 0)
		return lender;
	lender.listed_at = status.st_mtim;
	lender.groups = (struct digest *)read_whole_file(fd, MANIFEST_MAX_SIZE, &size);
	if (lender.groups)
		lender.group_count = size / sizeof *lender.groups;
	return lender;
}

void lender_close(struct lender *lender)
{
	close_indirect(&lender->dir_fd);
	free(lender->groups);
	*lender = NO_LENDER;
}

bool lender_has_group(const struct lender *lender, const struct frame *group)
{
	return lender->group_count && is_listed_group(group) &&
	       bsearch(group->digest, lender->groups, lender->group_count, sizeof *lender->groups,
		       compare_digests);
}

uint64_t lender_common_size(const struct lender *lender, const struct manifest *manifest)
{
	uint64_t size = 0;
	vector_each (frame, &manifest->frames)
		if (lender_has_group(lender, frame))
			size += frame->size;
	return size;
}

static bool is_earlier(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

bool lender_is_newer(const struct lender *lender, const struct lender *other)
{
	return is_earlier(other->listed_at, lender->listed_at);
}

static bool has_size_of(const struct lender *lender, const struct entry *entry, struct stat *status)
{
	return fstatat(lender->dir_fd, entry->path, status, AT_SYMLINK_NOFOLLOW) == 0 &&
	       S_ISREG(status->st_mode) && (uint64_t)status->st_size == entry->size;
}

bool lender_link_if_unchanged(const struct lender *lender, const struct entry *entry, int dir_fd)
{
	/* Every write moves the change time, and no program can put it back. */
	struct stat status;
	return !lender->may_have_lost_data && has_size_of(lender, entry, &status) &&
	       is_earlier(status.st_ctim, lender->listed_at) &&
	       linkat(lender->dir_fd, entry->path, dir_fd, entry->path, 0) == 0;
}

bool lender_link_if_equal(const struct lender *lender, const struct entry *entry,
			  const struct tree_style *style, const void *content, int dir_fd)
{
	/* Links share their mode and time. */
	struct stat status;
	if (!has_size_of(lender, entry, &status) ||
	    (status.st_mode & ~(mode_t)S_IFMT) != style_file_mode(style, entry) ||
	    ((entry->flags & ENTRY_TIMED) && status.st_mtime != entry->time))
		return false;
	cleanup_fd int fd = open_to_read_at(lender->dir_fd, entry->path);
	cleanup_free void *found = xmalloc(entry->size + 1);
	return read_exactly(fd, found, entry->size, 0) == 0 &&
	       memcmp(found, content, entry->size) == 0 &&
	       linkat(lender->dir_fd, entry->path, dir_fd, entry->path, 0) == 0;
}
