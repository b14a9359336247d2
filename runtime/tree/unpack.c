#include "runtime/tree/unpack.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/parallel.h"
#include "common/base/progress.h"
#include "common/base/text.h"
#include "common/format/payload.h"
#include "runtime/tree/slots.h"
#include "runtime/tree/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { UNPACK_THREADS = 16 };

enum file_state {
	FILE_FRESH, /* written from the payload */
	FILE_PRIVATE, /* the same, but never shared: it has a slot */
	FILE_SOUND, /* linked from the store, which vouches for it */
	FILE_SHARED, /* linked from the store, and to be checked */
	FILE_SPOILED, /* linked from the store, and found to differ */
};

struct unpacking {
	const struct bundle *bundle;
	const struct unpack_target *target;
	_Atomic uint8_t *states; /* one for each entry */
	bool only_spoiled;
	struct progress progress;
};

static int fail_to_write(const struct entry *entry, struct error *err)
{
	return fail_errno(err, NO_CURE, "cannot write %s", entry->path);
}

static mode_t final_mode(const struct unpacking *unpacking, const struct entry *entry)
{
	mode_t mode = (entry->flags & ENTRY_EXECUTABLE) ? 0555 : 0444;
	return unpacking->target->writable ? mode | 0200 : mode;
}

int tree_check_space(const struct bundle *bundle, const char *folder, int store_fd,
		     struct error *err)
{
	struct statvfs disk;
	if (statvfs(folder, &disk) < 0 || disk.f_blocks == 0)
		return 0;
	uint64_t needed = bundle->manifest.tree_size;
	vector_each (entry, &bundle->manifest.entries)
		if ((entry->flags & ENTRY_LARGE) && store_has(store_fd, entry))
			needed -= entry->size;
	uint64_t available = (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
	if (needed <= available)
		return 0;
	error_set(err, NO_CURE, "not enough space: %s needed, %s free", text_size(needed).text,
		  text_size(available).text);
	err->kind = ERROR_SYSTEM;
	err->errnum = ENOSPC;
	return -1;
}

static int finish_file(int *fd, const struct entry *entry)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { .tv_sec = entry->time } };
	if ((entry->flags & ENTRY_TIMED) && futimens(*fd, times) < 0)
		return -1;
	return close_written(fd);
}

static int write_small_file(void *context, const struct entry *entry, const void *content,
			    struct error *err)
{
	const struct unpacking *unpacking = context;
	cleanup_fd int fd =
		create_at(unpacking->target->dir_fd, entry->path, final_mode(unpacking, entry));
	if (fd < 0 || write_exactly(fd, content, entry->size, 0) < 0 || finish_file(&fd, entry) < 0)
		return fail_to_write(entry, err);
	return 0;
}

static int unpack_slice(struct unpacking *unpacking, const struct frame *frame,
			struct frame_reader *reader, struct error *err)
{
	const struct bundle *bundle = unpacking->bundle;
	const struct entry *entry = &bundle->manifest.entries.items[frame->entry];
	_Atomic uint8_t *state = &unpacking->states[frame->entry];
	int dir_fd = unpacking->target->dir_fd;

	if (*state == FILE_SOUND)
		return 0;
	if (!unpacking->only_spoiled && *state >= FILE_SHARED) {
		cleanup_fd int fd = open_to_read_at(dir_fd, entry->path);
		if (fd < 0 || !frame_matches_file(bundle, frame, fd, reader))
			*state = FILE_SPOILED;
		return 0;
	}
	if (frame_read(bundle, frame, reader, err) < 0)
		return -1;
	cleanup_fd int fd = openat(dir_fd, entry->path, O_WRONLY | O_CLOEXEC);
	if (fd < 0 ||
	    write_exactly(fd, reader->content.items, frame->size, frame->file_offset) < 0 ||
	    close_written(&fd) < 0)
		return fail_to_write(entry, err);
	return 0;
}

static int unpack_frame(void *context, void *reader, size_t task, struct error *err)
{
	struct unpacking *unpacking = context;
	const struct bundle *bundle = unpacking->bundle;
	const struct frame *frame = &bundle->manifest.frames.items[task];
	if (unpacking->only_spoiled &&
	    (frame->kind != FRAME_SLICE || unpacking->states[frame->entry] != FILE_SPOILED))
		return 0;

	progress_add(&unpacking->progress, frame->size);
	if (frame->kind == FRAME_SLICE)
		return unpack_slice(unpacking, frame, reader, err);
	if (frame_read(bundle, frame, reader, err) < 0)
		return -1;
	if (frame->kind == FRAME_GROUP)
		return frame_visit_files(bundle, frame, reader, write_small_file, unpacking, err);
	return 0;
}

static int unpack_frames(struct unpacking *unpacking, struct error *err)
{
	const struct parallel_job job = {
		.task_count = unpacking->bundle->manifest.frames.count,
		.thread_limit = UNPACK_THREADS,
		.context = unpacking,
		.scratch_size = sizeof(struct frame_reader),
		.release = frame_reader_free,
		.run = unpack_frame,
	};
	return parallel_run(&job, err);
}

static _Atomic uint8_t *state_of(const struct unpacking *unpacking, const struct entry *entry)
{
	return &unpacking->states[entry - unpacking->bundle->manifest.entries.items];
}

static int create_large_file(const struct unpacking *unpacking, const struct entry *entry)
{
	cleanup_fd int fd = create_at(unpacking->target->dir_fd, entry->path, 0600);
	return fd < 0 ? -1 : close_written(&fd);
}

static int prepare_entry(struct unpacking *unpacking, const struct entry *entry)
{
	const struct unpack_target *target = unpacking->target;
	if (entry->type == ENTRY_FOLDER)
		return mkdirat(target->dir_fd, entry->path, 0755);
	if (!(entry->flags & ENTRY_LARGE))
		return 0;
	_Atomic uint8_t *state = state_of(unpacking, entry);
	enum store_result shared = *state == FILE_FRESH ?
					   store_link(target->store_fd, entry, target->dir_fd) :
					   STORE_LACKS;
	if (shared != STORE_LACKS) {
		*state = shared == STORE_LINKED ? FILE_SHARED : FILE_SOUND;
		return 0;
	}
	return create_large_file(unpacking, entry);
}

static int replace_if_spoiled(struct unpacking *unpacking, const struct entry *entry)
{
	if (*state_of(unpacking, entry) != FILE_SPOILED)
		return 0;
	debug("the shared copy of /%s has changed; unpacking it anew", entry->path);
	unpacking->only_spoiled = true;
	store_drop(unpacking->target->store_fd, entry);
	if (unlinkat(unpacking->target->dir_fd, entry->path, 0) < 0)
		return -1;
	return create_large_file(unpacking, entry);
}

static int seal_large_file(const struct unpacking *unpacking, const struct entry *entry)
{
	const struct unpack_target *target = unpacking->target;
	cleanup_fd int fd = open_to_read_at(target->dir_fd, entry->path);
	if (fd < 0 || fchmod(fd, final_mode(unpacking, entry)) < 0 || finish_file(&fd, entry) < 0)
		return -1;
	uint8_t state = *state_of(unpacking, entry);
	if (state == FILE_FRESH || state == FILE_SPOILED)
		store_offer(target->store_fd, entry, target->dir_fd);
	return 0;
}

static int make_copy(const struct unpacking *unpacking, const struct entry *entry)
{
	int dir_fd = unpacking->target->dir_fd;
	const char *original = unpacking->bundle->manifest.entries.items[entry->original].path;
	if (!unpacking->target->writable && linkat(dir_fd, original, dir_fd, entry->path, 0) == 0)
		return 0;
	cleanup_fd int from = open_to_read_at(dir_fd, original);
	cleanup_fd int to = create_at(dir_fd, entry->path, final_mode(unpacking, entry));
	if (from < 0 || to < 0 || copy_bytes(from, to, entry->size) < 0)
		return -1;
	return finish_file(&to, entry);
}

static int finish_entry(struct unpacking *unpacking, const struct entry *entry)
{
	if (entry->flags & ENTRY_LARGE)
		return seal_large_file(unpacking, entry);
	return entry->type == ENTRY_COPY ? make_copy(unpacking, entry) : 0;
}

static int make_link(struct unpacking *unpacking, const struct entry *entry)
{
	if (entry->type != ENTRY_LINK)
		return 0;
	return symlinkat(entry->target, unpacking->target->dir_fd, entry->path);
}

static int for_each_entry(struct unpacking *unpacking,
			  int (*step)(struct unpacking *, const struct entry *), struct error *err)
{
	vector_each (entry, &unpacking->bundle->manifest.entries)
		if (step(unpacking, entry) < 0)
			return fail_to_write(entry, err);
	return 0;
}

static int run_steps(struct unpacking *unpacking, struct error *err)
{
	const struct unpack_target *target = unpacking->target;
	if (for_each_entry(unpacking, prepare_entry, err) < 0 || unpack_frames(unpacking, err) < 0)
		return -1;
	if (for_each_entry(unpacking, replace_if_spoiled, err) < 0 ||
	    (unpacking->only_spoiled && unpack_frames(unpacking, err) < 0))
		return -1;
	if (target->root &&
	    slots_fill(&unpacking->bundle->manifest, target->dir_fd, target->root, err) < 0)
		return -1;
	/* Links come last, so that nothing is ever written through one. */
	if (for_each_entry(unpacking, finish_entry, err) < 0)
		return -1;
	store_vouch(target->store_fd, &unpacking->bundle->manifest, target->dir_fd);
	return for_each_entry(unpacking, make_link, err);
}

int tree_unpack(const struct bundle *bundle, const struct unpack_target *target, struct error *err)
{
	const struct manifest *manifest = &bundle->manifest;
	cleanup_free _Atomic uint8_t *states = xcalloc(manifest->entries.count, sizeof *states);
	vector_each (slot, &manifest->slots)
		states[slot->entry] = FILE_PRIVATE;

	struct unpacking unpacking = { .bundle = bundle, .target = target, .states = states };
	progress_start(&unpacking.progress, "unpacking", manifest->tree_size);
	int result = run_steps(&unpacking, err);
	progress_end(&unpacking.progress);
	return result;
}
