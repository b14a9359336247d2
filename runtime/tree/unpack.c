#include "runtime/tree/unpack.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/frame_job.h"
#include "runtime/tree/entry_job.h"
#include "runtime/tree/slots.h"
#include "runtime/tree/store.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum file_state {
	FILE_FRESH, /* written from the payload */
	FILE_PRIVATE, /* the same, but never shared: it has a slot */
	FILE_CHECKED, /* linked from the store, which has a record that it is right */
	FILE_UNCHECKED, /* linked from the store, and to be compared with the payload */
	FILE_DIFFERS, /* linked from the store, and found to differ */
	FILE_BORROWED, /* linked from the lender */
	FILE_UNWANTED,
	FOLDER_MADE_EARLY,
};

struct unpacking {
	const struct bundle *bundle;
	const struct unpack_target *target;
	_Atomic uint8_t *states; /* an `enum file_state` for each entry */
	bool is_second_pass; /* which writes only the files that differed */
};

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
		if (entry->type == ENTRY_COPY && style_links_copy(&target->style, manifest, entry))
			continue;
		if (!(entry->flags & ENTRY_LARGE) || !store_has(target->store_fd, entry))
			needed += entry->size;
	}
	cleanup_vector member_list borrowed = { 0 };
	vector_each (frame, &manifest->frames)
		if (target->lender && lender_has_group(target->lender, frame))
			group_list_members(frame, manifest->entries.items, &borrowed);
	vector_each (entry, &borrowed)
		needed -= (*entry)->size;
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

/* The page cache keeps a large write in large folios. Those put the symbol tables of all libraries
 * into the same sets of the processor's caches, which slows each start of a program with many. */
static int write_content(int fd, const uint8_t *content, size_t size, uint64_t offset)
{
	enum { PAGE = 4096, TABLES_END = 64 << 10 };
	size_t done = 0;
	if (offset == 0 && size >= SELFMAG && memcmp(content, ELFMAG, SELFMAG) == 0)
		for (; done + PAGE < MIN(size, TABLES_END); done += PAGE)
			if (write_exactly(fd, content + done, PAGE, done) < 0)
				return -1;
	return write_exactly(fd, content + done, size - done, offset + done);
}

static int write_small_file(void *context, const struct entry *entry, const void *content,
			    struct error *err)
{
	const struct unpacking *unpacking = context;
	const struct unpack_target *target = unpacking->target;
	uint8_t state = *state_of(unpacking, entry);
	if (state == FILE_UNWANTED || state == FILE_BORROWED)
		return 0;
	if (state == FILE_FRESH && target->lender &&
	    lender_link_if_equal(target->lender, entry, &target->style, content, target->dir_fd))
		return 0;
	cleanup_fd int fd = create_file(unpacking, entry);
	if (fd < 0 || write_content(fd, content, entry->size, 0) < 0 ||
	    finish_file(unpacking, &fd, entry) < 0)
		return entry_fail_to_write(entry, err);
	return 0;
}

/* Returns true if that leaves nothing to unpack. */
static bool borrow_group(const struct unpacking *unpacking, const struct frame *group)
{
	const struct unpack_target *target = unpacking->target;
	if (!target->lender || !lender_has_group(target->lender, group))
		return false;
	cleanup_vector member_list members = { 0 };
	group_list_members(group, unpacking->bundle->manifest.entries.items, &members);
	bool has_all = true;
	vector_each (member, &members) {
		_Atomic uint8_t *state = state_of(unpacking, *member);
		if ((*member)->type != ENTRY_FILE)
			continue;
		if (*state == FILE_FRESH &&
		    lender_link_if_unchanged(target->lender, *member, target->dir_fd))
			*state = FILE_BORROWED;
		else
			has_all = false;
	}
	return has_all;
}

static int unpack_slice(struct unpacking *unpacking, const struct frame *frame,
			struct frame_reader *reader, struct error *err)
{
	const struct bundle *bundle = unpacking->bundle;
	const struct entry *entry = &bundle->manifest.entries.items[frame->entry];
	_Atomic uint8_t *state = &unpacking->states[frame->entry];
	int dir_fd = unpacking->target->dir_fd;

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
	    write_content(fd, reader->content.items, frame->size, frame->file_offset) < 0 ||
	    close_written(&fd) < 0)
		return entry_fail_to_write(entry, err);
	return 0;
}

static bool wants_frame(void *context, const struct frame *frame)
{
	const struct unpacking *unpacking = context;
	if (frame->kind != FRAME_SLICE)
		return !unpacking->is_second_pass;
	uint8_t state = unpacking->states[frame->entry];
	if (unpacking->is_second_pass)
		return state == FILE_DIFFERS;
	return state != FILE_CHECKED && state != FILE_UNWANTED;
}

static int unpack_frame(void *context, const struct frame *frame, struct frame_reader *reader,
			struct error *err)
{
	struct unpacking *unpacking = context;
	const struct bundle *bundle = unpacking->bundle;
	const atomic_int *stop_signal = unpacking->target->stop_signal;
	if (stop_signal && *stop_signal)
		return fail(err, NO_CURE, "it was interrupted");
	if (frame->kind == FRAME_SLICE)
		return unpack_slice(unpacking, frame, reader, err);
	if (borrow_group(unpacking, frame))
		return 0;
	if (frame_read(bundle, frame, reader, err) < 0)
		return -1;
	if (frame->kind == FRAME_GROUP)
		return frame_visit_files(bundle, frame, reader, write_small_file, unpacking, err);
	return 0;
}

static int unpack_frames(struct unpacking *unpacking, struct error *err)
{
	const struct frame_job job = { .label = "unpacking",
				       .context = unpacking,
				       .wants = wants_frame,
				       .run = unpack_frame };
	return frame_job_run(unpacking->bundle, &job, err);
}

/* The folder above may be another thread's, which has not got to it yet. */
static int make_folder(void *context, const struct entry *entry)
{
	const struct unpacking *unpacking = context;
	int dir_fd = unpacking->target->dir_fd;
	if (entry->type != ENTRY_FOLDER || mkdirat(dir_fd, entry->path, 0755) == 0)
		return 0;
	if (errno == ENOENT && strchr(entry->path, '/')) {
		cleanup_free char *path = path_folder(entry->path);
		const struct entry *above = manifest_find(&unpacking->bundle->manifest, path);
		*state_of(unpacking, above) = FOLDER_MADE_EARLY;
		if (make_folder(context, above) < 0)
			return -1;
		if (mkdirat(dir_fd, entry->path, 0755) == 0)
			return 0;
	}
	return errno == EEXIST && *state_of(unpacking, entry) == FOLDER_MADE_EARLY ? 0 : -1;
}

static int create_large_file(const struct unpacking *unpacking, const struct entry *entry)
{
	cleanup_fd int fd = create_at(unpacking->target->dir_fd, entry->path, 0600);
	if (fd < 0)
		return -1;
	/* Otherwise ext4 reserves each block as it is written. Others gain nothing, and btrfs would
	 * no longer compress the file. */
	if (is_on_file_system(fd, EXT4_SUPER_MAGIC))
		fallocate(fd, 0, 0, (off_t)entry->size);
	return close_written(&fd);
}

static int prepare_large_file(void *context, const struct entry *entry)
{
	const struct unpacking *unpacking = context;
	const struct unpack_target *target = unpacking->target;
	_Atomic uint8_t *state = state_of(unpacking, entry);
	if (!(entry->flags & ENTRY_LARGE) || *state == FILE_UNWANTED)
		return 0;
	if (*state == FILE_FRESH) {
		enum store_result shared = store_link(target->store_fd, entry, target->dir_fd);
		if (shared != STORE_LACKS) {
			*state = shared == STORE_LINKED ? FILE_UNCHECKED : FILE_CHECKED;
			return 0;
		}
	}
	return create_large_file(unpacking, entry);
}

static int rewrite_different_files(struct unpacking *unpacking, struct error *err)
{
	vector_each (entry, &unpacking->bundle->manifest.entries) {
		if (*state_of(unpacking, entry) != FILE_DIFFERS)
			continue;
		debug("the shared copy of /%s has changed; unpacking it again", entry->path);
		unpacking->is_second_pass = true;
		store_drop(unpacking->target->store_fd, entry);
		if (unlinkat(unpacking->target->dir_fd, entry->path, 0) < 0 ||
		    create_large_file(unpacking, entry) < 0)
			return entry_fail_to_write(entry, err);
	}
	return unpacking->is_second_pass ? unpack_frames(unpacking, err) : 0;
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
	if (style_links_copy(&unpacking->target->style, &unpacking->bundle->manifest, entry) &&
	    linkat(dir_fd, original, dir_fd, entry->path, 0) == 0)
		return 0;
	cleanup_fd int from = open_to_read_at(dir_fd, original);
	cleanup_fd int to = create_file(unpacking, entry);
	if (from < 0 || to < 0 || copy_bytes(from, to, entry->size) < 0)
		return -1;
	return finish_file(unpacking, &to, entry);
}

static int finish_entry(void *context, const struct entry *entry)
{
	const struct unpacking *unpacking = context;
	if (*state_of(unpacking, entry) == FILE_UNWANTED)
		return 0;
	if (entry->flags & ENTRY_LARGE)
		return finish_large_file(unpacking, entry);
	return entry->type == ENTRY_COPY ? make_copy(unpacking, entry) : 0;
}

static int make_link(void *context, const struct entry *entry)
{
	const struct unpacking *unpacking = context;
	if (entry->type != ENTRY_LINK || *state_of(unpacking, entry) == FILE_UNWANTED)
		return 0;
	return symlinkat(entry->target, unpacking->target->dir_fd, entry->path);
}

static int run_steps(struct unpacking *unpacking, struct error *err)
{
	const struct unpack_target *target = unpacking->target;
	const struct manifest *manifest = &unpacking->bundle->manifest;
	if (entry_job_run(manifest, make_folder, unpacking, err) < 0 ||
	    entry_job_run(manifest, prepare_large_file, unpacking, err) < 0 ||
	    unpack_frames(unpacking, err) < 0 || rewrite_different_files(unpacking, err) < 0 ||
	    slots_fill(manifest, target->wanted, target->dir_fd, target->root, err) < 0 ||
	    entry_job_run(manifest, finish_entry, unpacking, err) < 0)
		return -1;
	store_record_checks(target->store_fd, manifest, target->dir_fd);
	/* Links come last, so that nothing is ever written through one. */
	return entry_job_run(manifest, make_link, unpacking, err);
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
	return run_steps(&unpacking, err);
}
