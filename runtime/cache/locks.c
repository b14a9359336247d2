#include "runtime/cache/locks.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdlib.h>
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

bool locks_miss_other_hosts(const char *path)
{
	/* The kernel shows NFS's nolock as the first. The last is Lustre's. */
	static const char *const options[] = { "local_lock=all", "local_lock=flock", "localflock" };
	cleanup_free char *real = realpath(path, NULL);
	FILE *table = real ? setmntent("/proc/self/mounts", "re") : NULL;
	if (!table)
		return false;
	bool are_local = false;
	/* A later mount covers an earlier one. */
	for (const struct mntent *entry; (entry = getmntent(table));) {
		if (!path_under(real, entry->mnt_dir))
			continue;
		are_local = false;
		for (size_t i = 0; i < COUNT(options); i++)
			are_local |= hasmntopt(entry, options[i]) != NULL;
	}
	endmntent(table);
	return are_local;
}
