#include "runtime/cache/soundness.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "runtime/state/host.h"
#include "runtime/tree/check.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* It holds the boot in which the tree was written, or one of the two words. Its time is that of
 * the last check. */
#define STATE TREE_PRIVATE "/state"
#define ON_DISK "on disk"
#define DAMAGED "damaged"

enum { DAY = 24 * 60 * 60 };

int soundness_mark_fresh(int dir_fd)
{
	cleanup_free char *boot = host_boot();
	return create_with_text_at(dir_fd, STATE, boot) < 0 ? -1 : fchmodat(dir_fd, STATE, 0444, 0);
}

static bool has_vital_files(const struct launch *launch, int dir_fd)
{
	vector_each (file, &launch->vital_files) {
		struct stat status;
		/* A program can be longer than listed, by the path of its interpreter. */
		if (fstatat(dir_fd, file->path, &status, 0) < 0 ||
		    (uint64_t)status.st_size < file->size) {
			debug("the cached tree has lost /%s", file->path);
			return false;
		}
	}
	return true;
}

static bool check(struct bundle *bundle, int dir_fd, const char *root, const char *state,
		  bool is_believed)
{
	struct error err;
	debug("checking the %s of %s", is_believed ? "entries" : "content", root);
	if (bundle_load_manifest(bundle, &err) < 0)
		return false;
	bool is_sound = tree_check_entries(bundle, dir_fd, &err) == 0 &&
			(is_believed || tree_check_content(bundle, dir_fd, root, &err) == 0);
	if (!is_sound) {
		debug("the cached tree is damaged: %s", err.message);
		state = DAMAGED;
	} else if (!is_believed) {
		/* A container with a boot id of its own may share the writer's unsaved pages. */
		cleanup_fd int fd = openat(dir_fd, ".", O_RDONLY | O_CLOEXEC);
		if (syncfs(fd) < 0)
			return true;
		state = ON_DISK;
	}
	cleanup_free char *path = path_join(root, STATE);
	replace_file(path, state, strlen(state), 0444);
	return is_sound;
}

bool tree_is_sound(struct bundle *bundle, int dir_fd, const char *root)
{
	char state[BOOT_NAME_SIZE + 1] = "";
	struct stat status = { 0 };
	cleanup_fd int fd = open_to_read_at(dir_fd, STATE);
	if (fd >= 0 && (fstat(fd, &status) < 0 || read(fd, state, BOOT_NAME_SIZE) < 0))
		state[0] = '\0';
	if (text_equal(state, DAMAGED) || !has_vital_files(&bundle->launch, dir_fd))
		return false;
	cleanup_free char *boot = text_equal(state, ON_DISK) ? NULL : host_boot();
	bool is_believed = !boot || text_equal(state, boot);
	return (is_believed && llabs(time(NULL) - status.st_mtime) < DAY) ||
	       check(bundle, dir_fd, root, state, is_believed);
}
