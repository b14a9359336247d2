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

/* A smaller file is quicker to read again than to vouch for. */
enum { VOUCHED_SIZE = 8 << 20 };

/* Links share their mode and time, so those are part of the name. */
static char *name_of(const struct entry *entry, const char *suffix)
{
	return xformat("%s.%u.%u%s",
		       text_hex(entry->digest->bytes, sizeof entry->digest->bytes).text,
		       entry->flags, entry->time, suffix);
}

/* Not even root can write to a file and keep its change time. A power cut can. */
static char *voucher_for(const struct stat *status)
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
	cleanup_free char *name = name_of(entry, ""), *voucher_name = name_of(entry, ".sound");
	struct stat status;
	if (fstatat(store_fd, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return STORE_LACKS;
	if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size != entry->size) {
		store_drop(store_fd, entry);
		return STORE_LACKS;
	}
	if (linkat(store_fd, name, dir_fd, entry->path, 0) < 0)
		return STORE_LACKS;
	cleanup_free char *voucher = read_link_at(store_fd, voucher_name);
	cleanup_free char *expected = voucher ? voucher_for(&status) : NULL;
	return voucher && text_equal(voucher, expected) ? STORE_LINKED_SOUND : STORE_LINKED;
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

void store_vouch(int store_fd, const struct manifest *manifest, int dir_fd)
{
	bool has_vouched = false;
	vector_each (entry, &manifest->entries) {
		struct stat status;
		if (store_fd < 0 || entry->type != ENTRY_FILE || entry->size < VOUCHED_SIZE ||
		    fstatat(dir_fd, entry->path, &status, 0) < 0)
			continue;
		cleanup_free char *name = name_of(entry, ".sound"), *voucher = voucher_for(&status);
		unlinkat(store_fd, name, 0);
		has_vouched |= symlinkat(voucher, store_fd, name) == 0;
	}
	/* File times move in ticks, and whatever comes next must fall into a later one. */
	struct timespec tick;
	if (has_vouched && clock_getres(CLOCK_REALTIME_COARSE, &tick) == 0)
		nanosleep(&tick, NULL);
}
