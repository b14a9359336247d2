#include "runtime/start/user_copies.h"

#include "common/base/cursor.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/user_copies.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* In a bundle's folder: the id of the bundle that was last copied from, and then each path that was
 * ever copied, so that what the program has deleted stays so. Each ends with a zero. */
#define RECORD "copied"

enum { MAX_RECORD_SIZE = 1 << 30 };

struct copying {
	const char *root, *files;
	const char *top; /* the --writable path that is being copied */
	string_list earlier; /* sorted */
	byte_buffer record;
	struct pool pool;
};

static void copying_free(struct copying *copying)
{
	free(copying->earlier.items);
	free(copying->record.items);
	pool_free(&copying->pool);
}

static void read_record(struct copying *copying, int folder_fd)
{
	size_t size;
	char *text = read_whole_file_at(folder_fd, RECORD, MAX_RECORD_SIZE, &size);
	if (!text)
		return;
	pool_keep(&copying->pool, text);
	for (size_t at = strlen(text) + 1; at < size; at += strlen(text + at) + 1) {
		vector_push(&copying->earlier, text + at);
		append_string(&copying->record, text + at);
	}
	string_list_sort(&copying->earlier);
}

/* A file gets its name only when it is whole and on the disk. Unlike replace_file, this needs no
 * chmod, which a sandbox may not allow. */
static int finish_draft(int fd, bool is_written, const char *draft, const char *path)
{
	if (is_written && fsync(fd) == 0 && rename(draft, path) == 0)
		return 0;
	int cause = errno;
	unlink(draft);
	errno = cause;
	return -1;
}

static int copy_file(const char *from, const char *to, const struct stat *status)
{
	cleanup_free char *draft = unique_name(to);
	cleanup_fd int from_fd = open_to_read_at(AT_FDCWD, from);
	cleanup_fd int to_fd =
		create_at(AT_FDCWD, draft, (status->st_mode & S_IXUSR) ? 0777 : 0666);
	bool is_written = from_fd >= 0 && to_fd >= 0 &&
			  copy_bytes(from_fd, to_fd, (uint64_t)status->st_size) == 0;
	/* The time only keeps bytecode valid, so a failure does no harm. */
	if (is_written)
		futimens(to_fd, (const struct timespec[]){ status->st_atim, status->st_mtim });
	return finish_draft(to_fd, is_written, draft, to);
}

static int write_record(const byte_buffer *record, const char *path)
{
	cleanup_free char *draft = unique_name(path);
	cleanup_fd int fd = create_at(AT_FDCWD, draft, 0666);
	bool is_written = fd >= 0 && write_exactly(fd, record->items, record->count, 0) == 0;
	return finish_draft(fd, is_written, draft, path);
}

static int copy_path(struct copying *copying, const char *path, bool is_behind_link,
		     struct error *err);

static int copy_contents(struct copying *copying, const char *path, bool is_behind_link,
			 struct error *err)
{
	cleanup_free char *from = path_join(copying->root, path);
	cleanup_vector string_list names = { 0 };
	if (list_folder(from, &copying->pool, &names) < 0)
		return fail_errno(err, NO_CURE, "cannot list %s", from);
	vector_each (name, &names) {
		cleanup_free char *child = path_join(path, *name);
		if (copy_path(copying, child, is_behind_link, err) < 0)
			return -1;
	}
	return 0;
}

/* The text of a link that leads to the right place among the copies too; else null. */
static char *link_within_copy(const struct copying *copying, const char *path, const char *from)
{
	cleanup_free char *text = read_link_at(AT_FDCWD, from);
	const char *rest = path_under(path, copying->top);
	if (text && *rest && path_link_stays_inside(text, path_depth(rest + 1) - 1))
		return steal(text);
	return NULL;
}

/* Any other link is copied as what it leads to, but folders only once, so that a loop ends. */
static int copy_path(struct copying *copying, const char *path, bool is_behind_link,
		     struct error *err)
{
	cleanup_free char *from = path_join(copying->root, path);
	cleanup_free char *to = path_join(copying->files, path);
	cleanup_free char *link = link_within_copy(copying, path, from);
	struct stat own, status, existing;
	if (lstat(from, &own) < 0 || (!link && stat(from, &status) < 0))
		return 0;
	bool is_folder = !link && S_ISDIR(status.st_mode);
	if (is_folder && S_ISLNK(own.st_mode) && is_behind_link)
		return 0;

	bool is_new = !sorted_list_has(&copying->earlier, path);
	if (is_new)
		append_string(&copying->record, path);
	if (is_new && lstat(to, &existing) < 0) {
		cleanup_free char *folder = path_folder(to);
		int result = make_folders(is_folder ? to : folder, 0777);
		if (result == 0 && !is_folder)
			result = link ? symlink(link, to) : copy_file(from, to, &status);
		if (result < 0)
			return fail_errno(err, cure("free some space, or set XDG_DATA_HOME"),
					  "cannot create your writable copy %s", to);
	}
	if (!is_folder)
		return 0;
	return copy_contents(copying, path, is_behind_link || S_ISLNK(own.st_mode), err);
}

static bool is_up_to_date(const char *folder, const char *id)
{
	cleanup_free char *path = path_join(folder, RECORD);
	cleanup_free char *files = path_join(folder, USER_COPIES_FILES);
	cleanup_free char *last_id = read_text_at(AT_FDCWD, path, sizeof(struct short_text));
	return last_id && text_equal(last_id, id) && access(files, F_OK) == 0;
}

static int copy_all(const struct bundle *bundle, const char *root, const char *folder,
		    const char *id, struct error *err)
{
	/* Of several first starts, one copies. Without locks they all do, to the same effect. */
	cleanup_fd int folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	flock(folder_fd, LOCK_EX);
	if (is_up_to_date(folder, id))
		return 0;

	cleanup_free char *files = path_join(folder, USER_COPIES_FILES);
	cleanup(copying_free) struct copying copying = { .root = root, .files = files };
	append_string(&copying.record, id);
	if (access(files, F_OK) == 0)
		read_record(&copying, folder_fd);
	vector_each (path, &bundle->launch.writable_paths) {
		copying.top = *path;
		if (copy_path(&copying, *path, false, err) < 0)
			return -1;
	}
	cleanup_free char *record = path_join(folder, RECORD);
	if (write_record(&copying.record, record) < 0)
		return fail_errno(err, cure("free some space, or set XDG_DATA_HOME"),
				  "cannot write %s", record);
	return 0;
}

int user_copies_prepare(const struct bundle *bundle, const char *root, struct error *err)
{
	const struct launch *launch = &bundle->launch;
	if (launch->writable_paths.count == 0)
		return 0;
	struct user_data data = user_data_choose(getenv);
	if (!data.folder) {
		warn("no-data-folder", cure("set HOME or XDG_DATA_HOME"),
		     "%s has no directory for its writable files, so it cannot save them",
		     launch->name);
		return 0;
	}
	cleanup_free char *folder = xformat("%s%s/%s", data.folder, data.rest, launch->name);
	struct short_text id = text_hex(bundle->trailer.id.bytes, sizeof bundle->trailer.id.bytes);
	if (is_up_to_date(folder, id.text))
		return 0;
	if (make_folders(folder, 0700) < 0) {
		warn("no-data-folder", cure("set XDG_DATA_HOME to a writable directory"),
		     "cannot create %s: %s, so %s cannot save", folder, strerror(errno),
		     launch->name);
		return 0;
	}
	return copy_all(bundle, root, folder, id.text, err);
}

char *user_copies_folder(const struct launch *launch)
{
	struct user_data data = user_data_choose(getenv);
	if (launch->writable_paths.count == 0 || !data.folder)
		return NULL;
	return xformat("%s%s/%s/" USER_COPIES_FILES, data.folder, data.rest, launch->name);
}

int user_copies_allow(const struct launch *launch, struct pool *pool, struct policy *policy,
		      struct error *err)
{
	struct user_data data = user_data_choose(getenv);
	if (launch->writable_paths.count == 0 || !data.folder)
		return 0;
	const char *all = pool_format(pool, "%s%s", data.folder, data.rest);
	const char *own = pool_format(pool, "%s/%s", all, launch->name);
	/* If the folder cannot be made, the step inside says so. */
	make_folders(own, 0700);
	setenv(USER_DATA_VARIABLE, all, true);
	if (policy_add(policy, "env=" USER_DATA_VARIABLE, err) < 0)
		return -1;
	return policy_add(policy, pool_format(pool, "write=%s", own), err);
}
