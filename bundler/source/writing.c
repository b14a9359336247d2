#include "bundler/source/writing.h"

#include "bundler/source/node.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* The host's path for a new file, with nothing there any longer; null on failure. */
static char *clear_place(struct source *source, const char *path)
{
	source_forget(source);
	cleanup_free char *normal = path_normal(path);
	cleanup_free char *folder = path_folder(normal);
	cleanup_free char *real = root_find_folder(&source->root, folder, true);
	if (!real)
		return NULL;
	cleanup_free char *host_path =
		xformat("%s%s/%s", source->root.path, real, path_name(normal));
	return unlink(host_path) == 0 || errno == ENOENT ? steal(host_path) : NULL;
}

static int fail_to_write(const char *path, struct error *err)
{
	return fail_errno(err, cure("check the packages, and the free space in TMPDIR"),
			  "cannot create %s in the root", path);
}

int source_write_file(struct source *source, const char *path, const void *data, size_t size,
		      struct error *err)
{
	cleanup_free char *host_path = clear_place(source, path);
	cleanup_fd int fd = host_path ? create_at(AT_FDCWD, host_path, 0644) : -1;
	/* The mode must not depend on the umask. */
	if (fd < 0 || fchmod(fd, 0644) < 0 || write_exactly(fd, data, size, 0) < 0)
		return fail_to_write(path, err);
	return 0;
}

int source_write_link(struct source *source, const char *path, const char *target,
		      struct error *err)
{
	cleanup_free char *host_path = clear_place(source, path);
	return host_path && symlink(target, host_path) == 0 ? 0 : fail_to_write(path, err);
}

void source_add_to_package(struct source *source, struct unpacked_package *package,
			   const char *path)
{
	vector_push(&package->files, pool_keep(&source->root.pool, path_normal(path)));
}

void source_note_passed_over(struct source *source, struct unpacked_package *package,
			     const char *program)
{
	package->passed_over = pool_keep(&source->root.pool, text_printable(program));
}

int source_move_root(struct source *source, const char *folder, struct error *err)
{
	/* The links that the source only implies become real, for other tools. */
	for (const char *const *name = merged_folders; *name; name++) {
		const struct source_path *path = source_at(source, *name);
		const char *target = source_link_text(path);
		if (target && source_is_folder(path) &&
		    source_write_link(source, *name, target, err) < 0)
			return -1;
	}
	if (rename(source->root.path, folder) < 0)
		return fail_errno(err, cure("specify a new directory"), "cannot create %s", folder);
	return 0;
}
