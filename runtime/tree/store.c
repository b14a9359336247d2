#include "runtime/tree/store.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "runtime/state/host.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A smaller file is quicker to read again than to keep a record of. */
enum { RECORDED_SIZE = 8 << 20 };

/* A link of this name, beside a file, holds the file's identity at its last check. */
#define RECORD_SUFFIX ".checked"

/* Links share their mode and time, so those are part of the name. */
static char *name_of(const struct entry *entry, const char *suffix)
{
	return xformat("%s.%u.%u%s",
		       text_hex(entry->digest->bytes, sizeof entry->digest->bytes).text,
		       entry->flags, entry->time, suffix);
}

/* Every write moves the change time. A power cut does not, so the boot is a part of it too. */
static char *identity_of(const struct stat *status)
{
	cleanup_free char *boot = host_boot();
	return xformat("%llu %lld.%ld %s", (unsigned long long)status->st_ino,
		       (long long)status->st_ctim.tv_sec, status->st_ctim.tv_nsec, boot);
}

bool store_has(int store_fd, const struct entry *entry)
{
	cleanup_free char *name = name_of(entry, "");
	return faccessat(store_fd, name, F_OK, 0) == 0;
}

enum store_result store_link(int store_fd, const struct entry *entry, int dir_fd)
{
	cleanup_free char *name = name_of(entry, ""), *record_name = name_of(entry, RECORD_SUFFIX);
	struct stat status;
	if (fstatat(store_fd, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return STORE_LACKS;
	if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size != entry->size) {
		store_drop(store_fd, entry);
		return STORE_LACKS;
	}
	if (linkat(store_fd, name, dir_fd, entry->path, 0) < 0)
		return STORE_LACKS;
	cleanup_free char *record = read_link_at(store_fd, record_name);
	cleanup_free char *expected = record ? identity_of(&status) : NULL;
	return record && text_equal(record, expected) ? STORE_LINKED_CHECKED : STORE_LINKED;
}

void store_offer(int store_fd, const struct entry *entry, int dir_fd)
{
	cleanup_free char *name = name_of(entry, "");
	linkat(dir_fd, entry->path, store_fd, name, 0);
}

void store_drop(int store_fd, const struct entry *entry)
{
	cleanup_free char *name = name_of(entry, "");
	unlinkat(store_fd, name, 0);
}

void store_record_checks(int store_fd, const struct manifest *manifest, int dir_fd)
{
	bool has_recorded = false;
	vector_each (entry, &manifest->entries) {
		struct stat status;
		if (store_fd < 0 || entry->type != ENTRY_FILE || entry->size < RECORDED_SIZE ||
		    fstatat(dir_fd, entry->path, &status, 0) < 0)
			continue;
		cleanup_free char *name = name_of(entry, RECORD_SUFFIX),
				  *record = identity_of(&status);
		unlinkat(store_fd, name, 0);
		has_recorded |= symlinkat(record, store_fd, name) == 0;
	}
	/* File times move in ticks, and whatever comes next must fall into a later one. */
	struct timespec tick;
	if (has_recorded && clock_getres(CLOCK_REALTIME_COARSE, &tick) == 0)
		nanosleep(&tick, NULL);
}
