#include "runtime/sandbox/broker_files.h"

#include "runtime/sandbox/broker_paths.h"
#include "runtime/sandbox/broker_target.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/inotify.h>
#include <sys/xattr.h>
#include <unistd.h>

static int result_of(int returned)
{
	return returned < 0 ? -errno : returned;
}

/* Reads signed little-endian numbers of 4 or 8 bytes. */
static int read_numbers(struct broker_call *call, uint64_t address, size_t width, int64_t *numbers,
			size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int result = broker_call_read(call, address + i * width, &numbers[i], width);
		if (result < 0)
			return result;
		if (width == 4)
			numbers[i] = (int32_t)numbers[i];
	}
	return 0;
}

static int change_times(struct broker_call *call, const char *handle)
{
	enum operation operation = call->known->operation;
	if (!call->values[0])
		return result_of(utimensat(AT_FDCWD, handle, NULL, 0));
	bool is_narrow = broker_call_is_32_bit(call) && operation != OPERATION_UTIMENSAT_64;
	int64_t numbers[4] = { 0 };
	int result = read_numbers(call, call->values[0], is_narrow ? 4 : 8, numbers,
				  operation == OPERATION_UTIME ? 2 : 4);
	if (result < 0)
		return result;
	struct timespec times[2];
	for (size_t i = 0; i < COUNT(times); i++) {
		/* Only 4 bytes: a 32-bit program with 64-bit times has padding in the others. */
		long fraction = (int32_t)numbers[2 * i + 1];
		if (operation == OPERATION_UTIMES)
			fraction *= 1000;
		times[i] = (struct timespec){ .tv_sec = numbers[2 * i], .tv_nsec = fraction };
		if (operation == OPERATION_UTIME)
			times[i] = (struct timespec){ .tv_sec = numbers[i] };
	}
	return result_of(utimensat(AT_FDCWD, handle, times, 0));
}

static int change_attribute(struct broker_call *call, const char *handle)
{
	char name[XATTR_NAME_MAX + 1];
	int result = broker_call_read_text(call, call->values[0], name, sizeof name);
	if (result < 0)
		return result;
	if (call->known->operation == OPERATION_REMOVEXATTR)
		return result_of(removexattr(handle, name));
	size_t size = call->values[2];
	if (size > XATTR_SIZE_MAX)
		return -E2BIG;
	cleanup_free char *value = xmalloc(size + 1);
	result = broker_call_read(call, call->values[1], value, size);
	if (result < 0)
		return result;
	return result_of(setxattr(handle, name, value, size, (int)call->values[3]));
}

/* The largest id means "no change", at either width. */
static unsigned widen_id(uint64_t id)
{
	return (uint16_t)id == UINT16_MAX ? UINT32_MAX : (uint16_t)id;
}

static int change(struct broker_call *call, const char *handle)
{
	const uint64_t *values = call->values;
	switch (call->known->operation) {
	case OPERATION_CHMOD:
		/* Never set-id: such a file would outlive the sandbox. */
		return result_of(chmod(handle, (mode_t)values[0] & 01777));
	case OPERATION_CHOWN:
		return result_of(chown(handle, (uid_t)values[0], (gid_t)values[1]));
	case OPERATION_CHOWN_16:
		return result_of(chown(handle, widen_id(values[0]), widen_id(values[1])));
	case OPERATION_TRUNCATE:
		if (broker_call_is_32_bit(call))
			return result_of(truncate(handle, (int32_t)values[0]));
		return result_of(truncate(handle, (off_t)values[0]));
	case OPERATION_TRUNCATE_64:
		return result_of(truncate(handle, (off_t)(values[0] | values[1] << 32)));
	case OPERATION_SETXATTR:
	case OPERATION_REMOVEXATTR:
		return change_attribute(call, handle);
	default:
		return change_times(call, handle);
	}
}

/* A pipe, a socket or a file in memory has no name by which anyone could find it changed. By a path
 * in /proc it could be another process's, so only a descriptor counts. */
static bool is_nameless(const struct broker_target *target, const struct call_path *path)
{
	mode_t mode = target->status.st_mode;
	if (path->text[0])
		return false;
	if (S_ISFIFO(mode) || S_ISSOCK(mode))
		return target->real[0] != '/';
	return S_ISREG(mode) && target->status.st_nlink == 0;
}

static int watch(struct broker_call *call, struct call_path *path)
{
	uint32_t mask = (uint32_t)call->values[2];
	path->follows_link = !(mask & IN_DONT_FOLLOW);
	cleanup(broker_target_close) struct broker_target target = NO_TARGET;
	int result = broker_target_open(&target, call, path);
	if (result < 0)
		return result;
	const struct confinement *confinement = call->broker->confinement;
	const struct view_entry *entry = view_find(confinement->view, target.real);
	bool is_readable = entry && (entry->access == ACCESS_READ || entry->access == ACCESS_WRITE);
	if (!is_readable && !broker_target_is_private(&target, confinement))
		return -EACCES;
	cleanup_fd int watcher = broker_call_take_fd(call, (int)call->values[0]);
	if (watcher < 0)
		return watcher;
	return result_of(
		inotify_add_watch(watcher, target.handle, mask & ~(uint32_t)IN_DONT_FOLLOW));
}

int64_t broker_perform_on_file(struct broker_call *call)
{
	const struct confinement *confinement = call->broker->confinement;
	struct call_path path;
	int result = broker_call_read_path(call, 0, &path);
	if (result < 0)
		return result;
	if (call->known->operation == OPERATION_WATCH)
		return watch(call, &path);
	cleanup(broker_target_close) struct broker_target target = NO_TARGET;
	result = broker_target_open(&target, call, &path);
	struct lookup lookup;
	if (result == -ENOENT && lookup_for_call(call, &path, &lookup))
		broker_judge_path(call, &path, &lookup, INTENT_WRITE);
	if (result < 0)
		return result;
	if (broker_target_is_writable(&target, confinement) || is_nameless(&target, &path) ||
	    terminals_has(&call->broker->terminals, &target.status))
		return change(call, target.handle);
	broker_note(call->broker, NOTE_WRITE, target.real);
	if (path.text[0] && lookup_place(confinement, target.real) == PLACE_HIDDEN)
		return -ENOENT;
	return confinement->has_namespaces ? -EROFS : -EPERM;
}
