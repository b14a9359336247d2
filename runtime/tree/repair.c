#include "runtime/tree/repair.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

bool *repair_wanted_entries(const struct manifest *manifest, const struct tree_damage *damage)
{
	bool *wanted = xcalloc(manifest->entries.count, sizeof *wanted);
	for (size_t i = 0; i < manifest->entries.count; i++) {
		const struct entry *entry = &manifest->entries.items[i];
		if (damage->entries[i] == ENTRY_INTACT)
			continue;
		wanted[i] = true;
		if (entry->type == ENTRY_COPY)
			wanted[entry->original] = true;
	}
	return wanted;
}

static int make_parent_writable(const char *path)
{
	cleanup_free char *folder = path_folder(path);
	struct stat status;
	if (stat(folder, &status) < 0)
		return -1;
	return chmod(folder, (status.st_mode & 0777) | S_IRWXU);
}

static int rescue(const char *root, const char *path, const char *rescued, struct error *err)
{
	cleanup_free char *from = path_join(root, path);
	cleanup_free char *to = path_join(rescued, path);
	cleanup_free char *folder = path_folder(to);
	if (make_parent_writable(from) < 0 || make_folders(folder, 0700) < 0 ||
	    rename(from, to) < 0)
		return fail_errno(err, cure("move it away yourself"),
				  "cannot move %s out of the cached copy", from);
	return 0;
}

int repair_rescue_foreign(const struct manifest *manifest, const struct tree_damage *damage,
			  const char *root, const char *rescued, struct error *err)
{
	cleanup_vector string_list paths = { 0 };
	vector_each (path, &damage->added)
		vector_push(&paths, *path);
	for (size_t i = 0; i < manifest->entries.count; i++)
		if (damage->entries[i] == ENTRY_REPLACED)
			vector_push(&paths, manifest->entries.items[i].path);
	vector_each (path, &paths)
		if (rescue(root, *path, rescued, err) < 0)
			return -1;
	return (int)paths.count;
}

static int replace_entry(const struct entry *entry, const char *fresh, const char *root)
{
	cleanup_free char *from = path_join(fresh, entry->path);
	cleanup_free char *to = path_join(root, entry->path);
	if (make_parent_writable(to) < 0)
		return -1;
	return entry->type == ENTRY_FOLDER ? make_folders(to, 0755) : rename(from, to);
}

int repair_replace_damaged(const struct manifest *manifest, const struct tree_damage *damage,
			   const char *fresh, const char *root, struct error *err)
{
	/* A folder comes before its contents. */
	for (size_t i = 0; i < manifest->entries.count; i++) {
		const struct entry *entry = &manifest->entries.items[i];
		if (damage->entries[i] != ENTRY_INTACT && replace_entry(entry, fresh, root) < 0)
			return fail_errno(err, NO_CURE, "cannot repair %s", entry->path);
	}
	return 0;
}

int repair_file_attributes(const struct manifest *manifest, const struct tree_style *style,
			   int dir_fd)
{
	vector_each (entry, &manifest->entries) {
		if (!entry_has_content(entry))
			continue;
		/* On an overlay any change copies the file, so only wrong values are set. */
		struct stat status;
		mode_t mode = style_file_mode(style, entry);
		if (fstatat(dir_fd, entry->path, &status, 0) < 0)
			return -1;
		if ((status.st_mode & 07777) != mode && fchmodat(dir_fd, entry->path, mode, 0) < 0)
			return -1;
		if ((entry->flags & ENTRY_TIMED) && status.st_mtime != entry->time &&
		    utimensat(dir_fd, entry->path, style_times(style, entry).pair, 0) < 0)
			return -1;
	}
	return 0;
}
