#include "runtime/tree/slots.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where a header keeps an offset and a size, for 4-byte and 8-byte words. */
#define FIELD(slot, type, field) \
	((slot)->word_size == 8 ? offsetof(Elf64_##type, field) : offsetof(Elf32_##type, field))

static void add_word(struct slot_patches *patches, const struct slot *slot, uint64_t at,
		     uint64_t value)
{
	struct slot_patch *patch = &patches->items[patches->count++];
	*patch = (struct slot_patch){ .offset = at, .size = slot->word_size };
	store_number(patch->bytes, value, slot->word_size);
}

bool slot_patches_make(const struct manifest *manifest, const struct slot *slot, const char *root,
		       struct slot_patches *patches)
{
	bool is_program = slot->interpreter != NO_ENTRY;
	cleanup_free char *path =
		path_join(root, is_program ? manifest->entries.items[slot->interpreter].path : "");
	size_t size = strlen(path) + 1;
	if (size > sizeof patches->items->bytes || (size > slot->size && !slot->may_append))
		return false;
	uint64_t offset =
		size > slot->size ? manifest->entries.items[slot->entry].size : slot->offset;
	patches->count = 1;
	patches->items[0] = (struct slot_patch){ .offset = offset, .size = size };
	memcpy(patches->items[0].bytes, path, size);
	if (!is_program)
		return true;
	add_word(patches, slot, slot->segment_header + FIELD(slot, Phdr, p_offset), offset);
	add_word(patches, slot, slot->segment_header + FIELD(slot, Phdr, p_filesz), size);
	/* gdb goes by the section, and would otherwise plant breakpoints for the host's loader. */
	if (slot->section_header) {
		add_word(patches, slot, slot->section_header + FIELD(slot, Shdr, sh_flags), 0);
		add_word(patches, slot, slot->section_header + FIELD(slot, Shdr, sh_offset),
			 offset);
		add_word(patches, slot, slot->section_header + FIELD(slot, Shdr, sh_size), size);
	}
	return true;
}

static int write_patches(const struct slot_patches *patches, int fd)
{
	for (size_t i = 0; i < patches->count; i++) {
		const struct slot_patch *patch = &patches->items[i];
		if (write_exactly(fd, patch->bytes, patch->size, patch->offset) < 0)
			return -1;
	}
	return 0;
}

typedef int slot_filler(const struct entry *entry, const struct slot *slot,
			const struct slot_patches *patches, int dir_fd);

static int fill_in_place(const struct entry *entry, const struct slot *slot,
			 const struct slot_patches *patches, int dir_fd)
{
	struct stat status;
	if (fstatat(dir_fd, entry->path, &status, 0) < 0 ||
	    fchmodat(dir_fd, entry->path, 0600, 0) < 0)
		return -1;
	const struct timespec times[] = { status.st_atim, status.st_mtim };
	cleanup_fd int fd = openat(dir_fd, entry->path, O_WRONLY | O_CLOEXEC);
	if (fd < 0 || write_patches(patches, fd) < 0 || fchmod(fd, status.st_mode & 0777) < 0 ||
	    futimens(fd, times) < 0)
		return -1;
	return close_written(&fd);
}

/* Whether the file's PT_INTERP header is still where the slot says, and points at our path. */
static bool is_as_extracted(const struct entry *entry, const struct slot *slot, int fd)
{
	if (slot->interpreter == NO_ENTRY)
		return true;
	uint8_t bytes[sizeof(Elf64_Phdr)];
	struct cursor header = { .at = bytes, .left = sizeof bytes };
	if (read_exactly(fd, bytes, sizeof bytes, slot->segment_header) < 0)
		return false;
	struct cursor field = cursor_at(header, FIELD(slot, Phdr, p_offset));
	uint64_t offset = cursor_number(&field, slot->word_size);
	return cursor_u32(&header) == PT_INTERP &&
	       (offset == slot->offset || offset == entry->size);
}

static int fill_a_copy(const struct entry *entry, const struct slot *slot,
		       const struct slot_patches *patches, int dir_fd)
{
	cleanup_fd int old = open_to_read_at(dir_fd, entry->path);
	struct stat status;
	if (old < 0 || fstat(old, &status) < 0)
		return errno == ENOENT ? 0 : -1;
	if (!is_as_extracted(entry, slot, old))
		return 0;

	cleanup_free char *temporary = unique_name(entry->path);
	cleanup_fd int new = create_at(dir_fd, temporary, 0600);
	if (new >= 0 && copy_bytes(old, new, (uint64_t)status.st_size) == 0 &&
	    write_patches(patches, new) == 0 && fchmod(new, status.st_mode & 0777) == 0 &&
	    close_written(&new) == 0 && renameat(dir_fd, temporary, dir_fd, entry->path) == 0)
		return 0;
	int cause = errno;
	unlinkat(dir_fd, temporary, 0);
	errno = cause;
	return -1;
}

static int fill_all(const struct manifest *manifest, const bool *wanted, int dir_fd,
		    const char *root, slot_filler *fill, struct error *err)
{
	vector_each (slot, &manifest->slots) {
		if (wanted && !wanted[slot->entry])
			continue;
		const struct entry *entry = &manifest->entries.items[slot->entry];
		struct slot_patches patches;
		if (!slot_patches_make(manifest, slot, root, &patches))
			return fail(err, NO_CURE, "its path is too long to be written into %s",
				    entry->path);
		if (fill(entry, slot, &patches, dir_fd) < 0)
			return fail_errno(err, NO_CURE, "cannot write %s", entry->path);
	}
	return 0;
}

int slots_fill(const struct manifest *manifest, const bool *wanted, int dir_fd, const char *root,
	       struct error *err)
{
	return fill_all(manifest, wanted, dir_fd, root, fill_in_place, err);
}

int slots_refill(const struct manifest *manifest, int dir_fd, const char *root, struct error *err)
{
	return fill_all(manifest, NULL, dir_fd, root, fill_a_copy, err);
}
