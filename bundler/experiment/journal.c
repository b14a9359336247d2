#include "bundler/experiment/journal.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

enum change_kind { CREATED, CHANGED, STATUS_CHANGED, MOVED, EXCHANGED };

struct attribute {
	const char *name;
	const void *value;
	size_t size;
};

/* What was at `path` before. */
struct change {
	enum change_kind kind;
	const char *path;
	struct stat status;
	VECTOR(struct attribute) attributes;
	const char *copy; /* of a regular file */
	const char *target; /* of a link or a move */
};

static struct change *add_change(struct journal *journal, enum change_kind kind, const char *path)
{
	struct change *change = pool_new(&journal->pool, struct change);
	*change = (struct change){ .kind = kind, .path = pool_copy(&journal->pool, path) };
	pool_adopt(&journal->pool, &change->attributes);
	vector_push(&journal->changes, change);
	return change;
}

static void save_attributes(struct journal *journal, struct change *change)
{
	static char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
	ssize_t length = llistxattr(change->path, names, sizeof names);
	for (const char *name = names; name - names < length; name += strlen(name) + 1) {
		ssize_t size = lgetxattr(change->path, name, value, sizeof value);
		if (size < 0)
			continue;
		void *copy = pool_keep(&journal->pool, xmalloc((size_t)size + 1));
		vector_push(&change->attributes,
			    (struct attribute){ .name = pool_copy(&journal->pool, name),
						.value = memcpy(copy, value, (size_t)size),
						.size = (size_t)size });
	}
}

/* It writes over what is there before it cuts off the rest, so it needs no more room than that. */
static int copy_file(const char *from, const char *to, uint64_t size)
{
	cleanup_fd int from_fd = open_to_read_at(AT_FDCWD, from);
	if (from_fd < 0)
		return -1;
	cleanup_fd int to_fd = open(to, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (to_fd < 0 || copy_bytes(from_fd, to_fd, size) < 0 || ftruncate(to_fd, (off_t)size) < 0)
		return -1;
	return close_written(&to_fd);
}

/* A copy must not fill the disk under the run. */
static bool has_room(const char *folder, uint64_t size)
{
	struct statvfs disk;
	if (statvfs(folder, &disk) < 0 || size <= disk.f_bavail * disk.f_frsize / 2)
		return true;
	errno = ENOSPC;
	return false;
}

int journal_save(struct journal *journal, const char *path, struct error *err)
{
	if (table_get(&journal->saved, path))
		return 0;
	struct stat status = { 0 };
	bool exists = lstat(path, &status) == 0;
	char *copy = NULL;
	if (S_ISREG(status.st_mode)) {
		copy = pool_format(&journal->pool, "%s/saved-%zu", journal->folder,
				   journal->changes.count);
		uint64_t size = (uint64_t)status.st_size;
		if (!has_room(journal->folder, size) || copy_file(path, copy, size) < 0)
			return fail_errno(err, cure("test with a smaller file, or set TMPDIR"),
					  "cannot keep a copy of %s, which the run would change",
					  path);
	}
	struct change *change = add_change(journal, exists ? CHANGED : CREATED, path);
	change->status = status;
	change->copy = copy;
	save_attributes(journal, change);
	if (S_ISLNK(status.st_mode))
		change->target =
			pool_keep(&journal->pool, read_link_at(AT_FDCWD, path) ?: xstrdup(""));
	table_add(&journal->saved, change->path);
	if (!table_get(&journal->first, path))
		table_put(&journal->first, change->path, change);
	return 0;
}

void journal_save_status(struct journal *journal, const char *path)
{
	struct stat status;
	if (lstat(path, &status) < 0)
		return;
	struct change *change = add_change(journal, STATUS_CHANGED, path);
	change->status = status;
	save_attributes(journal, change);
}

void journal_note_move(struct journal *journal, const char *from, const char *to, bool exchanged)
{
	struct change *change = add_change(journal, exchanged ? EXCHANGED : MOVED, from);
	change->target = pool_copy(&journal->pool, to);
	/* Other files have these names now, and in a folder all names. */
	struct stat status;
	if (exchanged || lstat(to, &status) < 0 || S_ISDIR(status.st_mode))
		table_free(&journal->saved);
	table_put(&journal->saved, change->path, NULL);
	table_put(&journal->saved, change->target, NULL);
}

void journal_note_link(struct journal *journal, const char *path)
{
	table_put(&journal->saved, pool_copy(&journal->pool, path), NULL);
}

void journal_list(const struct journal *journal, string_list *paths)
{
	vector_each (change, &journal->changes) {
		if ((*change)->kind != STATUS_CHANGED)
			vector_push(paths, (*change)->path);
		if ((*change)->kind == MOVED || (*change)->kind == EXCHANGED)
			vector_push(paths, (*change)->target);
	}
}

const char *journal_original(const struct journal *journal, const char *path)
{
	const struct change *change = table_get(&journal->first, path);
	return change ? change->copy : NULL;
}

/* Only a file's owner may do all of this, but only the owner can have changed it. */
static void restore_status(const struct change *change)
{
	const struct stat *status = &change->status;
	struct stat now;
	if (lstat(change->path, &now) < 0)
		return;
	bool has_owner = (now.st_uid == status->st_uid && now.st_gid == status->st_gid) ||
			 lchown(change->path, status->st_uid, status->st_gid) == 0;
	vector_each (attribute, &change->attributes)
		lsetxattr(change->path, attribute->name, attribute->value, attribute->size, 0);
	if (!S_ISLNK(status->st_mode))
		chmod(change->path, status->st_mode & (has_owner ? 07777 : 0777));
	const struct timespec times[] = { status->st_atim, status->st_mtim };
	utimensat(AT_FDCWD, change->path, times, AT_SYMLINK_NOFOLLOW);
}

static bool has_saved_content(const struct change *change)
{
	cleanup(mapping_close) struct mapping now = { 0 }, saved = { 0 };
	if (mapping_open(change->path, &now) < 0 || mapping_open(change->copy, &saved) < 0)
		return false;
	return mappings_equal(&now, &saved);
}

/* `now` is null if nothing is there. */
static int restore_file(const struct change *change, const struct stat *now)
{
	uint64_t size = (uint64_t)change->status.st_size;
	/* In place, the file keeps its other names. */
	if (now && is_same_file(now, &change->status) &&
	    (has_saved_content(change) || copy_file(change->copy, change->path, size) == 0))
		return 0;
	cleanup_free char *folder = path_folder(change->path);
	cleanup_free char *name = path_join(folder, ".holdall-test");
	cleanup_free char *draft = unique_name(name);
	if (copy_file(change->copy, draft, size) == 0 && rename(draft, change->path) == 0)
		return 0;
	int cause = errno;
	unlink(draft);
	errno = cause;
	return -1;
}

static int restore_content(const struct change *change)
{
	mode_t type = change->status.st_mode & S_IFMT;
	struct stat now;
	bool exists = lstat(change->path, &now) == 0;
	if (exists && ((now.st_mode & S_IFMT) != type || type == S_IFLNK)) {
		cleanup_free char *target = read_link_at(AT_FDCWD, change->path);
		if (target && change->target && strcmp(target, change->target) == 0)
			return 0;
		if (remove(change->path) < 0)
			return -1;
		exists = false;
	}
	if (type == S_IFREG)
		return restore_file(change, exists ? &now : NULL);
	if (exists)
		return 0;
	if (type == S_IFLNK)
		return symlink(change->target ?: "", change->path);
	if (type == S_IFDIR)
		return mkdir(change->path, 0700);
	return mknod(change->path, type, change->status.st_rdev);
}

static int undo(const struct change *change)
{
	switch (change->kind) {
	case CREATED:
		/* A folder stays if another program has put something into it. */
		remove(change->path);
		return 0;
	case MOVED:
		return rename(change->target, change->path);
	case EXCHANGED:
		return (int)syscall(SYS_renameat2, AT_FDCWD, change->target, AT_FDCWD, change->path,
				    RENAME_EXCHANGE);
	case CHANGED:
		if (restore_content(change) < 0)
			return -1;
		break;
	case STATUS_CHANGED:
		break;
	}
	restore_status(change);
	return 0;
}

/* The scratch folder goes when holdall ends, so the copies move out of it. */
static void rescue_copies(struct journal *journal, struct error *err)
{
	cleanup_free char *above = path_folder(journal->folder);
	cleanup_free char *name = path_join(above, "holdall-saved");
	cleanup_free char *rescued = unique_name(name);
	mkdir(rescued, 0700);
	/* The earliest copy of a file comes last, and so wins. */
	for (size_t i = journal->changes.count; i > 0; i--) {
		const struct change *change = journal->changes.items[i - 1];
		cleanup_free char *path = xformat("%s%s", rescued, change->path);
		cleanup_free char *folder = path_folder(path);
		if (change->copy && make_folders(folder, 0700) == 0)
			rename(change->copy, path);
	}
	if (rmdir(rescued) < 0)
		error_add_cure(err, "recover the original files from %s", rescued);
}

int journal_undo(struct journal *journal, struct error *err)
{
	while (journal->changes.count) {
		const struct change *change = *vector_last(&journal->changes);
		if (undo(change) < 0) {
			error_set_errno(err, errno, NO_CURE, "cannot undo the run's changes to %s",
					change->path);
			rescue_copies(journal, err);
			journal->changes.count = 0;
			return -1;
		}
		if (change->copy)
			unlink(change->copy);
		journal->changes.count--;
	}
	return 0;
}

void journal_free(struct journal *journal)
{
	vector_each (change, &journal->changes)
		if ((*change)->copy)
			unlink((*change)->copy);
	free(journal->changes.items);
	table_free(&journal->saved);
	table_free(&journal->first);
	pool_free(&journal->pool);
	*journal = (struct journal){ .folder = journal->folder };
}
