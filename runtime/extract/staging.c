#include "runtime/extract/staging.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "runtime/cache/locks.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define HIDDEN_FOLDER ".holdall-unpacking"

static const char *path_in(struct staging *staging, const char *folder, const char *name)
{
	return pool_format(&staging->pool, "%s/%s", folder, name);
}

/* Null if there is no such file. */
static const char *inode_text(struct staging *staging, const char *path)
{
	struct stat status;
	if (lstat(path, &status) < 0)
		return NULL;
	return pool_format(&staging->pool, "%llu", (unsigned long long)status.st_ino);
}

/* Whether what has this name in the root is the very thing that was moved there. */
static bool was_moved_up(struct staging *staging, const char *name)
{
	cleanup_free char *noted = read_link_at(AT_FDCWD, path_in(staging, staging->moves, name));
	const char *found = inode_text(staging, path_in(staging, staging->root, name));
	return noted && found && text_equal(noted, found);
}

static void undo(struct staging *staging)
{
	cleanup_vector string_list names = { 0 };
	/* The launcher is moved last. If it is there, the tree is finished and must stay. */
	if (!was_moved_up(staging, TREE_LAUNCHER))
		list_folder(staging->moves, &staging->pool, &names);
	vector_each (name, &names)
		if (was_moved_up(staging, *name))
			remove_tree(path_in(staging, staging->root, *name));

	/* In one step, as a part of the notes could make a whole tree look unfinished. */
	const char *stale = path_in(staging, staging->folder, "stale");
	remove_tree(stale);
	rename(staging->moves, stale);
	remove_tree(stale);
	remove_tree(staging->tree);
}

static int require_empty(struct staging *staging, struct error *err)
{
	cleanup_vector string_list names = { 0 };
	if (list_folder(staging->root, &staging->pool, &names) < 0)
		return fail_errno(err, cure("specify a new or empty directory"), "cannot list it");
	vector_each (name, &names)
		if (!staging->folder || !text_equal(*name, HIDDEN_FOLDER))
			return fail(err, cure("specify a new or empty one"),
				    "the directory is not empty");
	return 0;
}

static int fail_to_write(struct error *err)
{
	return fail_errno(err, cure("free some space or choose another directory"),
			  "cannot write there");
}

int staging_open(struct staging *staging, const char *root, struct error *err)
{
	*staging = (struct staging){ .root = root, .lock_fd = -1 };
	const char *folder = path_in(staging, root, HIDDEN_FOLDER);
	staging->tree = path_in(staging, folder, "tree");
	staging->moves = path_in(staging, folder, "moves");

	struct stat status;
	bool is_left_over = lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
			    status.st_uid == geteuid();
	if (!is_left_over) {
		if (require_empty(staging, err) < 0)
			return -1;
		if (mkdir(folder, 0700) < 0)
			return fail_to_write(err);
	}
	if (lock_try(path_in(staging, folder, "lock"), O_CREAT, &staging->lock_fd) == LOCK_BUSY)
		return fail(err, cure("wait for it to finish, or specify another directory"),
			    "another extraction is writing there");
	staging->folder = folder;
	undo(staging);
	if (require_empty(staging, err) < 0)
		return -1;
	if (mkdir(staging->tree, 0700) < 0 || mkdir(staging->moves, 0700) < 0)
		return fail_to_write(err);
	return 0;
}

static int move_up(struct staging *staging, const char *name, struct error *err)
{
	const char *from = path_in(staging, staging->tree, name);
	const char *to = path_in(staging, staging->root, name);
	if (inode_text(staging, to))
		return fail(err, cure("specify a new or empty directory"),
			    "another process has created %s in the meantime", to);
	const char *inode = inode_text(staging, from);
	if (!inode || symlink(inode, path_in(staging, staging->moves, name)) < 0 ||
	    rename(from, to) < 0)
		return fail_to_write(err);
	return 0;
}

int staging_publish(struct staging *staging, struct error *err)
{
	cleanup_vector string_list names = { 0 };
	if (list_folder(staging->tree, &staging->pool, &names) < 0)
		return fail_to_write(err);
	vector_each (name, &names)
		if (!text_equal(*name, TREE_LAUNCHER) && move_up(staging, *name, err) < 0)
			return -1;
	return move_up(staging, TREE_LAUNCHER, err);
}

void staging_close(struct staging *staging)
{
	if (staging->folder)
		undo(staging);
	/* NFS cannot remove a folder that holds an open file. */
	close_indirect(&staging->lock_fd);
	if (staging->folder)
		remove_tree(staging->folder);
	pool_free(&staging->pool);
}
