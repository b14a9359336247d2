#include "runtime/sandbox/streams.h"

#include "common/base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* close_range and CLOSE_RANGE_CLOEXEC, which older headers lack. */
enum { CALL_CLOSE_RANGE = 436, RANGE_ON_EXEC = 4 };

/* Where the caller has closed a stream, one of holdall's own descriptors may have its number. Those
 * are all close-on-exec. */
static bool is_callers(int fd)
{
	return !(fcntl(fd, F_GETFD) & FD_CLOEXEC);
}

int streams_refuse_folders(struct error *err)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		struct stat status;
		if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode) && is_callers(fd))
			return fail(err, cure("grant the folder with read=PATH instead"),
				    "standard stream %d is a folder, which would lead out of the "
				    "sandbox",
				    fd);
	}
	return 0;
}

int streams_keep_only(struct error *err)
{
	if (syscall(CALL_CLOSE_RANGE, STDERR_FILENO + 1, ~0U, RANGE_ON_EXEC) == 0)
		return 0;
	/* Before Linux 5.11, one by one. */
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder("/proc/self/fd", &pool, &names) < 0)
		return fail_errno(err, NO_CURE, "cannot list the open descriptors");
	vector_each (name, &names) {
		int fd = (int)strtol(*name, NULL, 10);
		/* EBADF: the listing's own descriptor is in the list, and closed by now. */
		if (fd > STDERR_FILENO && fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 && errno != EBADF)
			return fail_errno(err, NO_CURE, "cannot close descriptor %d", fd);
	}
	return 0;
}

void streams_release(void)
{
	for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
		if (is_callers(fd))
			close(fd);
}
