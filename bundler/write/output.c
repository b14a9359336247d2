#include "bundler/write/output.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail_to_write(const struct output *output, struct error *err)
{
	bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
	return fail_errno(
		err, cure("%schoose another place with -o", is_full ? "free some space, or " : ""),
		"cannot write %s", output->given);
}

static char *temporary_name(const struct output *output)
{
	cleanup_free char *folder = path_folder(output->path);
	cleanup_free char *stem = path_join(folder, ".holdall-output");
	return unique_name(stem);
}

int output_open(struct output *output, const char *path, struct error *err)
{
	*output = (struct output){ path, realpath(path, NULL) ?: xstrdup(path), .fd = -1 };
	struct stat status;
	output->replaces = stat(path, &status) == 0;
	if (output->replaces ? !S_ISREG(status.st_mode) : !*path_name(path))
		return fail(err, cure("give -o a file's name"),
			    "cannot write %s: it is not a regular file", path);

	/* A file with no name leaves nothing behind, even if the packer is killed. It takes /proc
	 * to name it later, and not every file system has such files. */
	cleanup_free char *folder = path_folder(output->path);
	if (access("/proc/self/fd", F_OK) == 0)
		output->fd = open(*folder ? folder : ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0777);
	if (output->fd < 0) {
		output->temporary = temporary_name(output);
		output->fd = create_at(AT_FDCWD, output->temporary, 0777);
	}
	return output->fd < 0 ? fail_to_write(output, err) : 0;
}

int output_append(struct output *output, const void *data, size_t size, struct error *err)
{
	if (write_exactly(output->fd, data, size, output->size) < 0)
		return fail_to_write(output, err);
	output->size += size;
	return 0;
}

int output_commit(struct output *output, struct error *err)
{
	/* A power cut must not trade an earlier file for an empty one. */
	if (output->replaces && fdatasync(output->fd) < 0)
		return fail_to_write(output, err);
	if (!output->temporary) {
		cleanup_free char *unnamed = xformat("/proc/self/fd/%d", output->fd);
		/* Always the same name, so that the next pack clears what a kill leaves here. */
		cleanup_free char *folder = path_folder(output->path);
		cleanup_free char *name = xformat(".%.200s.new-bundle", path_name(output->path));
		output->temporary = path_join(folder, name);
		unlink(output->temporary);
		if (linkat(AT_FDCWD, unnamed, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) < 0)
			return fail_to_write(output, err);
	}
	if (close_written(&output->fd) < 0 || rename(output->temporary, output->path) < 0)
		return fail_to_write(output, err);
	free_indirect(&output->temporary);
	return 0;
}

void output_close(struct output *output)
{
	close_indirect(&output->fd);
	if (output->temporary)
		unlink(output->temporary);
	free(output->temporary);
	free(output->path);
}
