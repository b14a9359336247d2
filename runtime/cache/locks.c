#include "runtime/cache/locks.h"

#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

enum lock_result lock_try(const char *path, int open_flags, int *fd)
{
	*fd = -1;
	/* NFS gives an exclusive lock only to a writer. */
	cleanup_fd int own = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | open_flags, 0600);
	if (own < 0)
		return LOCK_UNSUPPORTED;
	if (flock(own, LOCK_EX | LOCK_NB) < 0)
		return errno == EWOULDBLOCK ? LOCK_BUSY : LOCK_UNSUPPORTED;

	/* The last holder may have removed the file between our open and our lock. */
	if (!is_file_at(own, path))
		return LOCK_BUSY;
	*fd = steal_fd(&own);
	return LOCK_TAKEN;
}
