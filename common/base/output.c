#include "common/base/output.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DRAFT_STEM ".holdall-draft"

enum { DRAFT_ATTEMPTS = 10, WRITE_BACK_STEP = 32 << 20 };

static int fail_to_write(const struct output *output, struct error *err)
{
	bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
	return fail_errno(err,
			  cure("%s%s", is_full ? "free some space, or " : "", output->elsewhere),
			  "cannot write %s", output->given);
}

enum draft_lock { DRAFT_LOCKED, DRAFT_IN_USE, DRAFT_NOT_LOCKABLE };

/* An exclusive lock needs a descriptor for writing, and a file that is open for writing cannot be
 * executed. So this takes a shared lock and then checks that no one else has one. It locks a byte
 * far past the end, as on SMB a lock forbids writes to its range. */
static enum draft_lock take_lock(int fd)
{
	struct flock lock = { .l_type = F_RDLCK, .l_start = INT64_MAX - 1, .l_len = 1 };
	if (fcntl(fd, F_OFD_SETLK, &lock) < 0)
		return DRAFT_NOT_LOCKABLE;
	lock.l_type = F_WRLCK;
	if (fcntl(fd, F_OFD_GETLK, &lock) < 0)
		return DRAFT_NOT_LOCKABLE;
	return lock.l_type == F_UNLCK ? DRAFT_LOCKED : DRAFT_IN_USE;
}

static void remove_if_abandoned(int dir_fd, const char *name)
{
	cleanup_fd int fd = openat(dir_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd >= 0 && take_lock(fd) == DRAFT_LOCKED)
		unlinkat(dir_fd, name, 0);
}

static void remove_abandoned_drafts(const char *folder)
{
	DIR *listing = opendir(folder);
	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (text_after(entry->d_name, DRAFT_STEM "."))
			remove_if_abandoned(dirfd(listing), entry->d_name);
	closedir(listing);
}

/* The lock has a read-only descriptor of its own, as it must last until after the rename, while
 * the one for writing must be closed before. */
static int lock_draft(struct output *output, const char *path)
{
	output->lock_fd = open(path, O_RDONLY | O_CLOEXEC);
	/* Where locks are unsupported, no one removes a draft either. */
	if (output->lock_fd < 0 || take_lock(output->lock_fd) == DRAFT_IN_USE)
		return -1;
	return 0;
}

static char *new_draft_name(const struct output *output)
{
	cleanup_free char *stem = path_join(output->folder, DRAFT_STEM);
	return unique_name(stem);
}

static char *descriptor_path(int fd)
{
	return xformat("/proc/self/fd/%d", fd);
}

static void discard_draft(struct output *output)
{
	close_indirect(&output->fd);
	if (output->draft)
		unlink(output->draft);
	free_indirect(&output->draft);
	close_indirect(&output->lock_fd);
}

/* A file with no name leaves nothing behind, even if the process is killed. Not every file system
 * has such files, and locking or naming one takes /proc. */
static int open_unnamed_draft(struct output *output)
{
	output->fd = open(output->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0777);
	if (output->fd < 0)
		return -1;
	cleanup_free char *path = descriptor_path(output->fd);
	return lock_draft(output, path);
}

static int open_named_draft(struct output *output)
{
	/* Until it is locked, another process may take the draft for abandoned and remove it. */
	for (int attempt = 0; attempt < DRAFT_ATTEMPTS; attempt++) {
		discard_draft(output);
		cleanup_free char *name = new_draft_name(output);
		output->fd = create_at(AT_FDCWD, name, 0777);
		if (output->fd < 0)
			return -1;
		output->draft = steal(name);
		if (lock_draft(output, output->draft) == 0 && access(output->draft, F_OK) == 0)
			return 0;
	}
	return -1;
}

static int name_draft(struct output *output)
{
	cleanup_free char *unnamed = descriptor_path(output->fd);
	cleanup_free char *name = new_draft_name(output);
	if (linkat(AT_FDCWD, unnamed, AT_FDCWD, name, AT_SYMLINK_FOLLOW) < 0)
		return -1;
	output->draft = steal(name);
	return 0;
}

static bool can_be_regular_file(const char *path)
{
	struct stat status;
	if (stat(path, &status) == 0)
		return S_ISREG(status.st_mode);
	return *path_name(path) != '\0';
}

int output_open(struct output *output, const char *path, const char *elsewhere, struct error *err)
{
	*output = (struct output){ .given = path, .elsewhere = elsewhere, .fd = -1, .lock_fd = -1 };
	/* Past a file size limit, a write should fail and say so. */
	signal(SIGXFSZ, SIG_IGN);
	if (!can_be_regular_file(path))
		return fail(err, cure("specify a file name"),
			    "cannot write %s: it is not a regular file", path);
	output->path = realpath(path, NULL);
	if (!output->path)
		output->path = xstrdup(path);
	cleanup_free char *folder = path_folder(output->path);
	output->folder = xstrdup(*folder ? folder : ".");

	output->replaces_file = access(output->path, F_OK) == 0;
	remove_abandoned_drafts(output->folder);
	if (open_unnamed_draft(output) < 0 && open_named_draft(output) < 0)
		return fail_to_write(output, err);
	return 0;
}

int output_write_at(const struct output *output, const void *data, size_t size, uint64_t offset,
		    struct error *err)
{
	if (write_exactly(output->fd, data, size, offset) < 0)
		return fail_to_write(output, err);
	/* The commit will wait for the disk, so the disk starts now. */
	if (output->replaces_file && (offset + size) / WRITE_BACK_STEP > offset / WRITE_BACK_STEP)
		sync_file_range(output->fd, 0, (off_t)offset, SYNC_FILE_RANGE_WRITE);
	return 0;
}

int output_append(struct output *output, const void *data, size_t size, struct error *err)
{
	if (output_write_at(output, data, size, output->size, err) < 0)
		return -1;
	output->size += size;
	return 0;
}

static int copy_mode(const struct output *output, int from_fd, mode_t mask, struct error *err)
{
	struct stat status;
	/* Some file systems have one mode for all files. */
	if (fstat(from_fd, &status) < 0 ||
	    (fchmod(output->fd, status.st_mode & mask) < 0 && errno != EPERM))
		return fail_to_write(output, err);
	return 0;
}

int output_take_mode(const struct output *output, int from_fd, struct error *err)
{
	return copy_mode(output, from_fd, 0777, err);
}

int output_forbid_execution(const struct output *output, struct error *err)
{
	return copy_mode(output, output->fd, 0666, err);
}

int output_start_with(struct output *output, int from_fd, uint64_t size, struct error *err)
{
	if (copy_bytes(from_fd, output->fd, size) < 0)
		return fail_to_write(output, err);
	output->size = size;
	return 0;
}

char *output_draft_path(const struct output *output)
{
	return output->draft ? xstrdup(output->draft) : descriptor_path(output->fd);
}

int output_commit(struct output *output, struct error *err)
{
	/* A power cut must not trade an earlier file for an empty one. */
	if (output->replaces_file && fdatasync(output->fd) < 0)
		return fail_to_write(output, err);
	if (!output->draft && name_draft(output) < 0)
		return fail_to_write(output, err);
	if (close_written(&output->fd) < 0 || rename(output->draft, output->path) < 0)
		return fail_to_write(output, err);
	free_indirect(&output->draft);
	return 0;
}

void output_close(struct output *output)
{
	discard_draft(output);
	free(output->path);
	free(output->folder);
}
