#include "runtime/cache/in_use.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <unistd.h>

enum { WALK_DESCRIPTORS = 16 };

static bool proc_shows_a_program_under(const char *root)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list processes = { 0 };
	list_folder("/proc", &pool, &processes);
	vector_each (process, &processes) {
		if (!isdigit((unsigned char)**process))
			continue;
		cleanup_free char *program =
			read_link_at(AT_FDCWD, pool_format(&pool, "/proc/%s/exe", *process));
		if (program && path_under(program, root))
			return true;
	}
	return false;
}

/* The kernel keeps a running program's file open, and refuses a write lease on a file that is open
 * anywhere, also in another PID namespace. */
static int is_running_program(const char *path, const struct stat *status, int type,
			      struct FTW *position)
{
	if (type != FTW_F || !(status->st_mode & S_IXUSR))
		return false;
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, path);
	/* If the file is opened while we hold the lease, the usual SIGIO would kill us. */
	return fd >= 0 && fcntl(fd, F_SETSIG, SIGURG) == 0 && fcntl(fd, F_SETLEASE, F_WRLCK) < 0 &&
	       errno == EAGAIN;
}

bool some_process_runs_from(const char *root)
{
	if (proc_shows_a_program_under(root))
		return true;
	/* Leases tell nothing elsewhere: NFS refuses them anyway, and on a plain disk a library
	 * that is shared with another tree counts as open while it is mapped. */
	cleanup_fd int fd = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return is_on_overlay(fd) && nftw(root, is_running_program, WALK_DESCRIPTORS, FTW_PHYS) > 0;
}
