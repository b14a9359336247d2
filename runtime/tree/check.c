#include "runtime/tree/check.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/frame_job.h"
#include "common/format/layout.h"
#include "runtime/tree/entry_job.h"
#include "runtime/tree/slots.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

/* On the stack: musl would map and unmap a larger block for each file. */
enum { PIECE = 64 << 10 };

struct comparison {
	const struct bundle *bundle;
	int dir_fd;
	const char *root;
	const struct slot **slots; /* for each entry */
	struct tree_damage *damage;
	bool has_damaged_folder;
	pthread_mutex_t lock; /* guards the list of added files */
};

static size_t index_of(const struct comparison *comparison, const struct entry *entry)
{
	return (size_t)(entry - comparison->bundle->manifest.entries.items);
}

static _Atomic uint8_t *damage_of(const struct comparison *comparison, const struct entry *entry)
{
	return &comparison->damage->entries[index_of(comparison, entry)];
}

/* A program can be longer than listed, by the path of its interpreter. */
static uint64_t unpacked_size(const struct comparison *comparison, const struct entry *entry)
{
	const struct slot *slot = comparison->slots[index_of(comparison, entry)];
	struct slot_patches patches;
	if (!slot ||
	    !slot_patches_make(&comparison->bundle->manifest, slot, comparison->root, &patches))
		return entry->size;
	return MAX(entry->size, patches.items[0].offset + patches.items[0].size);
}

/* A link may have taken the folder's place, and what lies behind that is not the tree's. */
static bool lies_in_damaged_folder(const struct comparison *comparison, const struct entry *entry)
{
	if (!comparison->has_damaged_folder)
		return false;
	cleanup_free char *path = path_folder(entry->path);
	const struct entry *folder = manifest_find(&comparison->bundle->manifest, path);
	return folder && *damage_of(comparison, folder) != ENTRY_INTACT;
}

/* Everything but a file's bytes. */
static enum entry_damage compare_status(const struct comparison *comparison,
					const struct entry *entry)
{
	static const mode_t types[] = { [ENTRY_FOLDER] = S_IFDIR,
					[ENTRY_FILE] = S_IFREG,
					[ENTRY_LINK] = S_IFLNK,
					[ENTRY_COPY] = S_IFREG };
	struct stat status;
	if (lies_in_damaged_folder(comparison, entry) ||
	    fstatat(comparison->dir_fd, entry->path, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return ENTRY_LOST;
	if ((status.st_mode & S_IFMT) != types[entry->type])
		return ENTRY_REPLACED;
	if (entry->type == ENTRY_LINK) {
		cleanup_free char *target = read_link_at(comparison->dir_fd, entry->path);
		if (!target || !text_equal(target, entry->target))
			return ENTRY_CHANGED;
	}
	if (entry_has_content(entry) &&
	    (uint64_t)status.st_size != unpacked_size(comparison, entry))
		return ENTRY_CHANGED;
	return ENTRY_INTACT;
}

/* A part of a file: as the bundle has it, and as the tree has it. */
struct file_part {
	uint64_t offset;
	size_t size;
	const uint8_t *packed;
	uint8_t *found;
};

/* Checks what the slot has written, and takes those bytes out of the part's comparison. */
static bool slot_matches(const struct comparison *comparison, const struct slot *slot, int fd,
			 const struct file_part *part)
{
	struct slot_patches patches;
	if (!slot_patches_make(&comparison->bundle->manifest, slot, comparison->root, &patches))
		return false;
	for (size_t i = 0; i < patches.count; i++) {
		const struct slot_patch *patch = &patches.items[i];
		uint8_t written[sizeof patch->bytes];
		if (read_exactly(fd, written, patch->size, patch->offset) < 0 ||
		    memcmp(written, patch->bytes, patch->size) != 0)
			return false;
		for (uint64_t at = patch->offset; at < patch->offset + patch->size; at++)
			if (at >= part->offset && at - part->offset < part->size)
				part->found[at - part->offset] = part->packed[at - part->offset];
	}
	return true;
}

static void compare_part(const struct comparison *comparison, const struct entry *entry,
			 const uint8_t *packed, size_t size, uint64_t offset)
{
	if (*damage_of(comparison, entry) != ENTRY_INTACT)
		return;
	const struct slot *slot = comparison->slots[index_of(comparison, entry)];
	cleanup_fd int fd = open_to_read_at(comparison->dir_fd, entry->path);
	uint8_t found[PIECE];
	for (size_t done = 0; done < size; done += PIECE) {
		const struct file_part part = { .offset = offset + done,
						.size = MIN(PIECE, size - done),
						.packed = packed + done,
						.found = found };
		if (read_exactly(fd, found, part.size, part.offset) < 0 ||
		    (slot && !slot_matches(comparison, slot, fd, &part)) ||
		    memcmp(found, part.packed, part.size) != 0) {
			*damage_of(comparison, entry) = ENTRY_CHANGED;
			return;
		}
	}
}

static int compare_small_file(void *context, const struct entry *entry, const void *content,
			      struct error *err)
{
	compare_part(context, entry, content, entry->size, 0);
	return 0;
}

static bool has_files(void *unused, const struct frame *frame)
{
	return frame->kind != FRAME_FILLER;
}

/* It is several times as quick as decompressing. */
static bool slice_matches_checksum(const struct comparison *comparison, const struct frame *slice,
				   struct frame_reader *reader)
{
	const struct entry *entry = &comparison->bundle->manifest.entries.items[slice->entry];
	if (comparison->slots[slice->entry] || *damage_of(comparison, entry) != ENTRY_INTACT)
		return false;
	cleanup_fd int fd = open_to_read_at(comparison->dir_fd, entry->path);
	return frame_matches_file(comparison->bundle, slice, fd, reader);
}

static int compare_frame(void *context, const struct frame *frame, struct frame_reader *reader,
			 struct error *err)
{
	const struct comparison *comparison = context;
	const struct bundle *bundle = comparison->bundle;
	if (frame->kind == FRAME_SLICE && slice_matches_checksum(comparison, frame, reader))
		return 0;
	if (frame_read(bundle, frame, reader, err) < 0)
		return -1;
	if (frame->kind == FRAME_GROUP)
		return frame_visit_files(bundle, frame, reader, compare_small_file, context, err);
	compare_part(comparison, &bundle->manifest.entries.items[frame->entry],
		     reader->content.items, frame->size, frame->file_offset);
	return 0;
}

/* The original has been compared already. */
static bool copy_matches(const struct comparison *comparison, const struct entry *copy)
{
	const struct entry *original = &comparison->bundle->manifest.entries.items[copy->original];
	cleanup_fd int copy_fd = open_to_read_at(comparison->dir_fd, copy->path);
	if (*damage_of(comparison, original) != ENTRY_INTACT) {
		struct digest digest;
		return hash_file_range(copy_fd, 0, copy->size, &digest) == 0 &&
		       digest_equal(digest, *copy->digest);
	}
	cleanup_fd int original_fd = open_to_read_at(comparison->dir_fd, original->path);
	struct stat copy_status, original_status;
	if (fstat(copy_fd, &copy_status) < 0 || fstat(original_fd, &original_status) < 0)
		return false;
	if (is_same_file(&copy_status, &original_status))
		return true;
	uint8_t of_copy[PIECE], of_original[PIECE];
	for (uint64_t offset = 0; offset < copy->size; offset += PIECE) {
		size_t size = MIN(PIECE, copy->size - offset);
		if (read_exactly(copy_fd, of_copy, size, offset) < 0 ||
		    read_exactly(original_fd, of_original, size, offset) < 0 ||
		    memcmp(of_copy, of_original, size) != 0)
			return false;
	}
	return true;
}

static int compare_copy(void *comparison, const struct entry *entry)
{
	_Atomic uint8_t *found = damage_of(comparison, entry);
	if (entry->type == ENTRY_COPY && *found == ENTRY_INTACT && !copy_matches(comparison, entry))
		*found = ENTRY_CHANGED;
	return 0;
}

/* NFS keeps a replaced file that is still open under a name that starts with ".nfs". */
static bool is_bookkeeping(const char *path)
{
	return text_equal(path, TREE_LOCK) || text_equal(path, TREE_STATE) ||
	       text_equal(path, TREE_GROUPS) || text_equal(path, TREE_HOSTS) ||
	       text_after(path_name(path), ".nfs");
}

/* `folder` is "" for the tree's root. */
static void find_added(struct comparison *comparison, const char *folder)
{
	struct tree_damage *damage = comparison->damage;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(pool_format(&pool, "%s/%s", comparison->root, folder), &pool, &names);
	vector_each (name, &names) {
		char path[PATH_MAX];
		snprintf(path, sizeof path, "%s%s%s", folder, *folder ? "/" : "", *name);
		if (manifest_find(&comparison->bundle->manifest, path) || is_bookkeeping(path))
			continue;
		pthread_mutex_lock(&comparison->lock);
		vector_push(&damage->added, pool_copy(&damage->pool, path));
		pthread_mutex_unlock(&comparison->lock);
	}
}

/* The folders have been compared already. */
static int compare_entry(void *comparison, const struct entry *entry)
{
	if (entry->type != ENTRY_FOLDER)
		*damage_of(comparison, entry) = (uint8_t)compare_status(comparison, entry);
	else if (*damage_of(comparison, entry) == ENTRY_INTACT)
		find_added(comparison, entry->path);
	return 0;
}

/* In order, since what lies in a damaged folder is not looked at. */
static void compare_folders(struct comparison *comparison)
{
	vector_each (entry, &comparison->bundle->manifest.entries) {
		if (entry->type != ENTRY_FOLDER)
			continue;
		enum entry_damage found = compare_status(comparison, entry);
		*damage_of(comparison, entry) = (uint8_t)found;
		comparison->has_damaged_folder |= found != ENTRY_INTACT;
	}
}

int tree_compare(const struct bundle *bundle, int dir_fd, const char *root,
		 struct tree_damage *damage, struct error *err)
{
	const struct manifest *manifest = &bundle->manifest;
	cleanup_free const struct slot **slots =
		xcalloc(manifest->entries.count, sizeof(const struct slot *));
	vector_each (slot, &manifest->slots)
		slots[slot->entry] = slot;
	damage->entries = xcalloc(manifest->entries.count, sizeof *damage->entries);
	struct comparison comparison = {
		.bundle = bundle,
		.dir_fd = dir_fd,
		.root = root,
		.slots = slots,
		.damage = damage,
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};

	find_added(&comparison, "");
	compare_folders(&comparison);
	const struct frame_job job = { .label = "checking",
				       .context = &comparison,
				       .wants = has_files,
				       .run = compare_frame };
	if (entry_job_run(manifest, compare_entry, &comparison, err) < 0 ||
	    frame_job_run(bundle, &job, err) < 0 ||
	    entry_job_run(manifest, compare_copy, &comparison, err) < 0)
		return -1;

	vector_each (entry, &manifest->entries) {
		if (*damage_of(&comparison, entry) == ENTRY_INTACT)
			continue;
		if (!damage->first_damaged)
			damage->first_damaged = entry;
		damage->damaged_count++;
	}
	return 0;
}

bool tree_is_damaged(const struct tree_damage *damage)
{
	return damage->damaged_count > 0 || damage->added.count > 0;
}

char *tree_damage_text(const struct tree_damage *damage, const struct manifest *manifest)
{
	const struct entry *entry = damage->first_damaged;
	cleanup_free char *first = NULL;
	if (!entry)
		first = xformat("/%s was added", damage->added.items[0]);
	else if (damage->entries[entry - manifest->entries.items] == ENTRY_LOST)
		first = xformat("/%s is missing", entry->path);
	else
		first = xformat("/%s has changed", entry->path);
	size_t others = damage->damaged_count + damage->added.count - 1;
	return others ? xformat("%s, and %zu more differ", first, others) : steal(first);
}

void tree_damage_free(struct tree_damage *damage)
{
	free((void *)damage->entries);
	free(damage->added.items);
	pool_free(&damage->pool);
}
