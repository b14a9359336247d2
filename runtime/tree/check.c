#include "runtime/tree/check.h"

#include "common/base/files.h"
#include "common/base/parallel.h"
#include "common/format/payload.h"
#include "runtime/tree/slots.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { CHECK_THREADS = 16 };

int tree_check_entries(const struct bundle *bundle, int dir_fd, struct error *err)
{
	static const mode_t types[] = { [ENTRY_FOLDER] = S_IFDIR,
					[ENTRY_FILE] = S_IFREG,
					[ENTRY_LINK] = S_IFLNK,
					[ENTRY_COPY] = S_IFREG };
	vector_each (entry, &bundle->manifest.entries) {
		struct stat status;
		/* A program can be longer than listed, by the path of its interpreter. */
		if (fstatat(dir_fd, entry->path, &status, AT_SYMLINK_NOFOLLOW) < 0 ||
		    (status.st_mode & S_IFMT) != types[entry->type] ||
		    (uint64_t)status.st_size < entry->size)
			return fail(err, NO_CURE, "it has lost /%s", entry->path);
	}
	return 0;
}

struct checking {
	const struct bundle *bundle;
	int dir_fd;
	const char *root;
	const struct slot **slots; /* for each entry */
};

/* Checks what the slot has written, and takes those bytes out of the comparison. */
static bool has_slot(const struct checking *checking, const struct slot *slot, int fd,
		     uint8_t *found, const uint8_t *packed, size_t size, uint64_t offset)
{
	struct slot_patches patches;
	if (slot_patches_make(&checking->bundle->manifest, slot, checking->root, &patches) < 0)
		return false;
	for (const struct slot_patch *patch = patches.items; patch < patches.items + patches.count;
	     patch++) {
		uint8_t written[sizeof patch->bytes];
		if (read_exactly(fd, written, patch->size, patch->offset) < 0 ||
		    memcmp(written, patch->bytes, patch->size) != 0)
			return false;
		for (uint64_t at = patch->offset; at < patch->offset + patch->size; at++)
			if (at - offset < size)
				found[at - offset] = packed[at - offset];
	}
	return true;
}

static int compare(const struct checking *checking, const struct entry *entry,
		   const uint8_t *packed, size_t size, uint64_t offset, struct error *err)
{
	const struct slot *slot = checking->slots[entry - checking->bundle->manifest.entries.items];
	cleanup_fd int fd = open_to_read_at(checking->dir_fd, entry->path);
	cleanup_free uint8_t *found = xmalloc(size + 1);
	if (read_exactly(fd, found, size, offset) < 0 ||
	    (slot && !has_slot(checking, slot, fd, found, packed, size, offset)) ||
	    memcmp(found, packed, size) != 0)
		return fail(err, NO_CURE, "/%s has changed", entry->path);
	return 0;
}

static int compare_small_file(void *context, const struct entry *entry, const void *content,
			      struct error *err)
{
	return compare(context, entry, content, entry->size, 0, err);
}

static int check_frame(void *context, void *scratch, size_t task, struct error *err)
{
	const struct checking *checking = context;
	const struct bundle *bundle = checking->bundle;
	const struct frame *frame = &bundle->manifest.frames.items[task];
	struct frame_reader *reader = scratch;
	if (frame->kind == FRAME_FILLER)
		return 0;
	if (frame_read(bundle, frame, reader, err) < 0)
		return -1;
	if (frame->kind == FRAME_GROUP)
		return frame_visit_files(bundle, frame, reader, compare_small_file, context, err);
	return compare(checking, &bundle->manifest.entries.items[frame->entry],
		       reader->content.items, frame->size, frame->file_offset, err);
}

int tree_check_content(const struct bundle *bundle, int dir_fd, const char *root, struct error *err)
{
	const struct manifest *manifest = &bundle->manifest;
	cleanup_free const struct slot **slots =
		xcalloc(manifest->entries.count, sizeof(const struct slot *));
	vector_each (slot, &manifest->slots)
		slots[slot->entry] = slot;
	const struct parallel_job job = { manifest->frames.count,
					  CHECK_THREADS,
					  &(struct checking){ bundle, dir_fd, root, slots },
					  sizeof(struct frame_reader),
					  frame_reader_free,
					  check_frame };
	return parallel_run(&job, err);
}
