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
	FILE_CHECKED, /* linked from the store, which has a record that it is right */
	FILE_UNCHECKED, /* linked from the store, and to be compared with the payload */
	FILE_DIFFERS, /* linked from the store, and found to differ */
	FILE_UNWANTED,
};

struct unpacking {
	const struct bundle *bundle;
	const struct unpack_target *target;
	_Atomic uint8_t *states; /* an `enum file_state` for each entry */
	bool is_second_pass; /* which writes only the files that differed */
	struct progress progress;
};

static int fail_to_write(const struct entry *entry, struct error *err)
{
	return fail_errno(err, NO_CURE, "cannot write %s", entry->path);
}

static _Atomic uint8_t *state_of(const struct unpacking *unpacking, const struct entry *entry)
{
	return &unpacking->states[entry - unpacking->bundle->manifest.entries.items];
}

uint64_t tree_space_needed(const struct manifest *manifest, const struct unpack_target *target)
{
	uint64_t needed = 0;
	for (size_t i = 0; i < manifest->entries.count; i++) {
		const struct entry *entry = &manifest->entries.items[i];
		if (target->wanted && !target->wanted[i])
			continue;
		if (entry->type == ENTRY_COPY && target->style.links_copies)
			continue;
		if (!(entry->flags & ENTRY_LARGE) || !store_has(target->store_fd, entry))
			needed += entry->size;
	}
	return needed;
}

uint64_t space_available(const char *folder)
{
	struct statvfs disk;
	if (statvfs(folder, &disk) < 0 || disk.f_blocks == 0)
		return UINT64_MAX;
	return (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
}

int space_require(const char *folder, uint64_t needed, struct error *err)
{
	uint64_t available = space_available(folder);
	if (needed <= available)
		return 0;
	return fail(err, NO_CURE, "not enough space: %s needed, %s free", text_size(needed).text,
		    text_size(available).text);
}

static int create_file(const struct unpacking *unpacking, const struct entry *entry)
{
	const struct unpack_target *target = unpacking->target;
	return create_at(target->dir_fd, entry->path, style_file_mode(&target->style, entry));
}

static int finish_file(const struct unpacking *unpacking, int *fd, const struct entry *entry)
{
	if (futimens(*fd, style_times(&unpacking->target->style, entry).pair) < 0)
		return -1;
	return close_written(fd);
}

static int write_small_file(void *context, const struct entry *entry, const void *content,
			    struct error *err)
{
	const struct unpacking *unpacking = context;
	if (*state_of(unpacking, entry) == FILE_UNWANTED)
		return 0;
	cleanup_fd int fd = create_file(unpacking, entry);
	if (fd < 0 || write_exactly(fd, content, entry->size, 0) < 0 ||
	    finish_file(unpacking, &fd, entry) < 0)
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

	if (*state == FILE_CHECKED || *state == FILE_UNWANTED)
		return 0;
	if (!unpacking->is_second_pass && (*state == FILE_UNCHECKED || *state == FILE_DIFFERS)) {
		cleanup_fd int fd = open_to_read_at(dir_fd, entry->path);
		if (fd < 0 || !frame_matches_file(bundle, frame, fd, reader))
			*state = FILE_DIFFERS;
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
	const atomic_int *stop_signal = unpacking->target->stop_signal;
	if (stop_signal && *stop_signal)
		return fail(err, NO_CURE, "it was interrupted");
	if (unpacking->is_second_pass &&
	    (frame->kind != FRAME_SLICE || unpacking->states[frame->entry] != FILE_DIFFERS))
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
	if (*state == FILE_FRESH) {
		enum store_result shared = store_link(target->store_fd, entry, target->dir_fd);
		if (shared != STORE_LACKS) {
			*state = shared == STORE_LINKED ? FILE_UNCHECKED : FILE_CHECKED;
			return 0;
		}
	}
	return create_large_file(unpacking, entry);
}

static int replace_if_different(struct unpacking *unpacking, const struct entry *entry)
{
	if (*state_of(unpacking, entry) != FILE_DIFFERS)
		return 0;
	debug("the shared copy of /%s has changed; unpacking it anew", entry->path);
	unpacking->is_second_pass = true;
	store_drop(unpacking->target->store_fd, entry);
	if (unlinkat(unpacking->target->dir_fd, entry->path, 0) < 0)
		return -1;
	return create_large_file(unpacking, entry);
}

static int finish_large_file(const struct unpacking *unpacking, const struct entry *entry)
{
	const struct unpack_target *target = unpacking->target;
	uint8_t state = *state_of(unpacking, entry);
	cleanup_fd int fd = open_to_read_at(target->dir_fd, entry->path);
	if (fd < 0 || fchmod(fd, style_file_mode(&target->style, entry)) < 0)
		return -1;
	/* Other trees have recorded the time of a file that they share with this one. */
	if (state == FILE_CHECKED || state == FILE_UNCHECKED)
		return 0;
	if (finish_file(unpacking, &fd, entry) < 0)
		return -1;
	if (state != FILE_PRIVATE)
		store_offer(target->store_fd, entry, target->dir_fd);
	return 0;
}

static int make_copy(const struct unpacking *unpacking, const struct entry *entry)
{
	int dir_fd = unpacking->target->dir_fd;
	const char *original = unpacking->bundle->manifest.entries.items[entry->original].path;
	if (unpacking->target->style.links_copies &&
	    linkat(dir_fd, original, dir_fd, entry->path, 0) == 0)
		return 0;
	cleanup_fd int from = open_to_read_at(dir_fd, original);
	cleanup_fd int to = create_file(unpacking, entry);
	if (from < 0 || to < 0 || copy_bytes(from, to, entry->size) < 0)
		return -1;
	return finish_file(unpacking, &to, entry);
}

static int finish_entry(struct unpacking *unpacking, const struct entry *entry)
{
	if (entry->flags & ENTRY_LARGE)
		return finish_large_file(unpacking, entry);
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
		if (*state_of(unpacking, entry) != FILE_UNWANTED && step(unpacking, entry) < 0)
			return fail_to_write(entry, err);
	return 0;
}

static int run_steps(struct unpacking *unpacking, struct error *err)
{
	const struct unpack_target *target = unpacking->target;
	if (for_each_entry(unpacking, prepare_entry, err) < 0 || unpack_frames(unpacking, err) < 0)
		return -1;
	if (for_each_entry(unpacking, replace_if_different, err) < 0 ||
	    (unpacking->is_second_pass && unpack_frames(unpacking, err) < 0))
		return -1;
	if (slots_fill(&unpacking->bundle->manifest, target->wanted, target->dir_fd, target->root,
		       err) < 0)
		return -1;
	if (for_each_entry(unpacking, finish_entry, err) < 0)
		return -1;
	store_record_checks(target->store_fd, &unpacking->bundle->manifest, target->dir_fd);
	/* Links come last, so that nothing is ever written through one. */
	return for_each_entry(unpacking, make_link, err);
}

int tree_unpack(const struct bundle *bundle, const struct unpack_target *target, struct error *err)
{
	const struct manifest *manifest = &bundle->manifest;
	cleanup_free _Atomic uint8_t *states = xcalloc(manifest->entries.count, sizeof *states);
	vector_each (slot, &manifest->slots)
		states[slot->entry] = FILE_PRIVATE;
	for (size_t i = 0; target->wanted && i < manifest->entries.count; i++)
		if (!target->wanted[i] && manifest->entries.items[i].type != ENTRY_FOLDER)
			states[i] = FILE_UNWANTED;

	struct unpacking unpacking = { .bundle = bundle, .target = target, .states = states };
	progress_start(&unpacking.progress, "unpacking", manifest->tree_size);
	int result = run_steps(&unpacking, err);
	progress_end(&unpacking.progress);
	return result;
}
