#include "runtime/cache/tree_state.h"

#include "common/base/cursor.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "runtime/state/host.h"
#include "runtime/tree/entry_job.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* In place of a boot's id. */
#define ON_DISK "on disk"

enum {
	CHECK_INTERVAL_SECONDS = 24 * 60 * 60,
	/* The kernel writes changed pages back by itself long before this. */
	WRITE_BACK_SECONDS = 10 * 60,
	STATE_MAX_SIZE = 64 << 20,
};

/* The file holds a checksum of all that follows it, the three numbers, the boot and the watched
 * paths. Its folder is read-only, so it is rewritten in place; a reader that meets it half written
 * finds the checksum wrong. */
struct tree_state {
	uint64_t written_at;
	uint64_t entries_sum;
	uint64_t watched_sum;
	const char *boot;
	string_list watched;
	struct stat file; /* its time is that of the last check */
	uint8_t *bytes;
};

static void state_free(struct tree_state *state)
{
	free(state->watched.items);
	free(state->bytes);
}

static bool state_load(int dir_fd, struct tree_state *state)
{
	cleanup_fd int fd = open_to_read_at(dir_fd, TREE_STATE);
	if (fd < 0 || fstat(fd, &state->file) < 0)
		return false;
	size_t size;
	state->bytes = (uint8_t *)read_whole_file(fd, STATE_MAX_SIZE, &size);
	if (!state->bytes)
		return false;
	struct cursor fields = { .at = state->bytes, .left = size };
	uint64_t sum = cursor_u64(&fields);
	if (fields.failed || sum != checksum(fields.at, fields.left))
		return false;
	state->written_at = cursor_u64(&fields);
	state->entries_sum = cursor_u64(&fields);
	state->watched_sum = cursor_u64(&fields);
	state->boot = cursor_string(&fields);
	while (fields.left && !fields.failed)
		vector_push(&state->watched, cursor_string(&fields));
	return !fields.failed;
}

static int open_state_to_write(int dir_fd)
{
	return openat(dir_fd, TREE_STATE, O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
}

static void state_save(int fd, const struct tree_state *state)
{
	enum { NUMBER_SIZE = 8 };
	uint8_t numbers[4][NUMBER_SIZE] = { 0 };
	store_number(numbers[1], state->written_at, NUMBER_SIZE);
	store_number(numbers[2], state->entries_sum, NUMBER_SIZE);
	store_number(numbers[3], state->watched_sum, NUMBER_SIZE);
	cleanup_vector byte_buffer bytes = { 0 };
	byte_buffer_append(&bytes, numbers, sizeof numbers);
	append_string(&bytes, state->boot);
	vector_each (path, &state->watched)
		append_string(&bytes, *path);
	store_number(bytes.items, checksum(bytes.items + NUMBER_SIZE, bytes.count - NUMBER_SIZE),
		     NUMBER_SIZE);
	if (write_exactly(fd, bytes.items, bytes.count, 0) < 0 ||
	    ftruncate(fd, (off_t)bytes.count) < 0)
		debug("cannot save the tree's state: %s", strerror(errno));
}

/* Only what a copy of the cache keeps, as in a container image: no inode and no change time. */
static uint64_t add_to_sum(uint64_t sum, int dir_fd, const char *path, int stat_flags)
{
	struct stat status = { 0 };
	fstatat(dir_fd, path, &status, stat_flags);
	const uint64_t fields[] = { sum, status.st_mode,
				    S_ISDIR(status.st_mode) ? 0 : (uint64_t)status.st_size,
				    (uint64_t)status.st_mtim.tv_sec,
				    (uint64_t)status.st_mtim.tv_nsec };
	return checksum(fields, sizeof fields);
}

struct summing {
	int dir_fd;
	_Atomic uint64_t sum;
};

/* A plain sum does not depend on the threads' order. */
static int add_entry(void *context, const struct entry *entry)
{
	struct summing *summing = context;
	summing->sum += add_to_sum(checksum(entry->path, strlen(entry->path)), summing->dir_fd,
				   entry->path, AT_SYMLINK_NOFOLLOW);
	return 0;
}

static uint64_t sum_of_entries(const struct manifest *manifest, int dir_fd)
{
	struct summing summing = { .dir_fd = dir_fd, .sum = add_to_sum(0, dir_fd, ".", 0) };
	struct error never;
	entry_job_run(manifest, add_entry, &summing, &never);
	return summing.sum;
}

static uint64_t sum_of_watched(const string_list *watched, int dir_fd)
{
	uint64_t sum = 0;
	vector_each (path, watched)
		sum = add_to_sum(sum, dir_fd, *path, 0);
	return sum;
}

static bool is_of_other_boot(const struct tree_state *state)
{
	if (text_equal(state->boot, ON_DISK))
		return false;
	cleanup_free char *boot = host_boot();
	return !text_equal(state->boot, boot);
}

static bool is_current(const struct tree_state *state, int dir_fd)
{
	return llabs(time(NULL) - state->file.st_mtime) < CHECK_INTERVAL_SECONDS &&
	       !is_of_other_boot(state) &&
	       sum_of_watched(&state->watched, dir_fd) == state->watched_sum;
}

static bool has_vital_files(const struct launch *launch, int dir_fd)
{
	vector_each (file, &launch->vital_files) {
		struct stat status;
		/* A program can be longer than listed, by the path of its interpreter. */
		if (fstatat(dir_fd, file->path, &status, 0) < 0 ||
		    (uint64_t)status.st_size < file->size)
			return false;
	}
	return true;
}

/* Opening a file for writing moves it from an overlay's lower layer into the upper one, which
 * gives it a new change time. */
static bool was_in_lower_layer(const struct tree_state *state, int writable_fd)
{
	struct stat now;
	return is_on_overlay(writable_fd) && fstat(writable_fd, &now) == 0 &&
	       (now.st_ctim.tv_sec != state->file.st_ctim.tv_sec ||
		now.st_ctim.tv_nsec != state->file.st_ctim.tv_nsec);
}

bool tree_state_allows_start(const struct launch *launch, int dir_fd)
{
	cleanup(state_free) struct tree_state state = { 0 };
	if (!state_load(dir_fd, &state))
		return false;
	if (is_current(&state, dir_fd))
		return true;

	/* In a read-only cache a check could be neither remembered nor followed by a repair. */
	cleanup_fd int fd = open_state_to_write(dir_fd);
	if (fd < 0)
		return (errno == EROFS || errno == EACCES) && has_vital_files(launch, dir_fd);
	if (!was_in_lower_layer(&state, fd))
		return false;
	/* Whoever made the image has put its layers on disk. */
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, state.file.st_mtim };
	state.boot = ON_DISK;
	state_save(fd, &state);
	futimens(fd, times);
	return is_current(&state, dir_fd);
}

enum tree_verdict tree_state_judge(const struct manifest *manifest, int dir_fd)
{
	cleanup(state_free) struct tree_state state = { 0 };
	if (!state_load(dir_fd, &state))
		return VERDICT_UNKNOWN;
	if (sum_of_entries(manifest, dir_fd) != state.entries_sum ||
	    sum_of_watched(&state.watched, dir_fd) != state.watched_sum)
		return VERDICT_CHANGED;
	return is_of_other_boot(&state) ? VERDICT_OTHER_BOOT : VERDICT_UNCHANGED;
}

bool tree_state_vouches_for_data(int dir_fd)
{
	cleanup(state_free) struct tree_state state = { 0 };
	return state_load(dir_fd, &state) && !is_of_other_boot(&state);
}

void tree_state_record(const struct manifest *manifest, const string_list *watched, int dir_fd)
{
	cleanup_free char *boot = host_boot();
	const struct tree_state state = {
		.written_at = (uint64_t)time(NULL),
		.entries_sum = sum_of_entries(manifest, dir_fd),
		.watched_sum = sum_of_watched(watched, dir_fd),
		.boot = boot,
		.watched = *watched,
	};
	cleanup_fd int fd = open_state_to_write(dir_fd);
	state_save(fd, &state);
}

/* File by file, since syncfs would also wait for every other program's data. */
static int sync_files(const struct manifest *manifest, int dir_fd)
{
	vector_each (entry, &manifest->entries) {
		if (!entry_has_content(entry))
			continue;
		cleanup_fd int fd = open_to_read_at(dir_fd, entry->path);
		if (fdatasync(fd) < 0)
			return -1;
	}
	return 0;
}

void tree_state_record_on_disk(const struct manifest *manifest, int dir_fd)
{
	cleanup(state_free) struct tree_state state = { 0 };
	if (!state_load(dir_fd, &state))
		return;
	/* A container with a boot id of its own may have read the writer's unsaved pages. */
	bool is_recent = (uint64_t)time(NULL) < state.written_at + WRITE_BACK_SECONDS;
	if (is_recent && sync_files(manifest, dir_fd) < 0)
		return;
	state.boot = ON_DISK;
	cleanup_fd int fd = open_state_to_write(dir_fd);
	state_save(fd, &state);
}

void tree_state_touch(int dir_fd)
{
	cleanup_fd int fd = open_state_to_write(dir_fd);
	touch_file(fd);
}

void tree_state_forget(int dir_fd)
{
	close_indirect(&(int){ openat(dir_fd, TREE_STATE, O_WRONLY | O_TRUNC | O_CLOEXEC) });
}
