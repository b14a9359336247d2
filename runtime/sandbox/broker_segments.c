#include "runtime/sandbox/broker_segments.h"

#include "runtime/sandbox/broker_call.h"

#include <sys/shm.h>
#include <unistd.h>

/* The id of a segment that is gone may have passed to one of the host's. */
static bool still_exists(const struct segment *segment, struct shmid_ds *status)
{
	return shmctl(segment->id, IPC_STAT, status) == 0 && status->shm_cpid == getpid();
}

static void forget_removed(segment_list *segments)
{
	struct shmid_ds status;
	for (size_t i = segments->count; i-- > 0;)
		if (!still_exists(&segments->items[i], &status))
			segments->items[i] = segments->items[--segments->count];
}

int64_t segments_get(const struct broker_call *call)
{
	segment_list *segments = &call->broker->segments;
	key_t key = (key_t)call->values[0];
	size_t size = call->values[1];
	int flags = (int)call->values[2];
	forget_removed(segments);
	vector_each (segment, segments) {
		struct shmid_ds status;
		if (key == IPC_PRIVATE || segment->key != key || !still_exists(segment, &status) ||
		    (status.shm_perm.mode & SHM_DEST))
			continue;
		if ((flags & IPC_CREAT) && (flags & IPC_EXCL))
			return -EEXIST;
		return size > status.shm_segsz ? -EINVAL : segment->id;
	}
	if (key != IPC_PRIVATE && !(flags & IPC_CREAT))
		return -ENOENT;
	/* The broker must be able to look at it, and other users must not. */
	int id = shmget(IPC_PRIVATE, size, (flags & ~0077) | 0400);
	if (id < 0)
		return -errno;
	vector_push(segments, (struct segment){ .key = key, .id = id });
	return id;
}

int64_t segments_check(const struct broker_call *call)
{
	/* For these two commands of shmctl, the number is an index among all the host's segments.
	 * No address for shmat is so small. IPC_SET could hide a segment from the broker. */
	uint32_t command = (uint32_t)call->values[1] & ~0x100U;
	enum { STAT_BY_INDEX = 13, STAT_ANY_BY_INDEX = 15 };
	if (command == STAT_BY_INDEX || command == STAT_ANY_BY_INDEX || command == IPC_SET)
		return -EPERM;
	struct shmid_ds status;
	vector_each (segment, &call->broker->segments)
		if (segment->id == (int)call->values[0] && still_exists(segment, &status))
			return BROKER_CONTINUE;
	return -EINVAL;
}

void segments_remove(segment_list *segments)
{
	forget_removed(segments);
	vector_each (segment, segments)
		shmctl(segment->id, IPC_RMID, NULL);
}
