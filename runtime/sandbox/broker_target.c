#include "runtime/sandbox/broker_target.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "runtime/sandbox/lookup.h"

#include <fcntl.h>

/* The broker has the thread's root, but another working folder, other descriptors and another
 * /proc/self. */
static char *path_for_broker(const struct broker_call *call, const struct call_path *path)
{
	const char *text = path->text;
	struct lookup lookup;
	if (*text && lookup_for_call(call, path, &lookup)) {
		const char *in_own_proc = text_after(lookup.path, "/proc/self/");
		if (in_own_proc)
			return xformat("/proc/%d/%s", call->thread, in_own_proc);
		if (lookup.is_redirected)
			return xstrdup(lookup.host_path);
	}
	if (text[0] == '/')
		return xstrdup(text);
	if (path->dir_fd == AT_FDCWD)
		return xformat("/proc/%d/cwd/%s", call->thread, text);
	if (text[0] == '\0')
		return xformat("/proc/%d/fd/%d", call->thread, path->dir_fd);
	return xformat("/proc/%d/fd/%d/%s", call->thread, path->dir_fd, text);
}

int broker_target_open(struct broker_target *target, const struct broker_call *call,
		       const struct call_path *path)
{
	cleanup_free char *translated = path_for_broker(call, path);
	int flags = O_PATH | O_CLOEXEC;
	/* A descriptor is named by a link in /proc, which must be followed. */
	if (path->text[0] && !path->follows_link)
		flags |= O_NOFOLLOW;
	*target = (struct broker_target){ .fd = open(translated, flags) };
	if (target->fd < 0 && errno == ENOENT && !path->text[0])
		return -EBADF;
	if (target->fd < 0 || fstat(target->fd, &target->status) < 0)
		return -errno;
	snprintf(target->handle, sizeof target->handle, "/proc/self/fd/%d", target->fd);
	target->real = read_link_at(AT_FDCWD, target->handle);
	return target->real ? 0 : -errno;
}

void broker_target_close(struct broker_target *target)
{
	close_indirect(&target->fd);
	free_indirect(&target->real);
}

static bool is_on_file_system_of(const struct broker_target *target, const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && status.st_dev == target->status.st_dev;
}

bool broker_target_is_private(const struct broker_target *target,
			      const struct confinement *confinement)
{
	const struct policy *policy = confinement->view->policy;
	if (policy->home_folder && path_under(target->real, policy->home_folder))
		return true;
	if (!confinement->has_namespaces)
		return path_under(target->real, confinement->home) ||
		       path_under(target->real, confinement->temporary) ||
		       path_under(target->real, confinement->shared_memory);
	/* The private folders are on the root's own tmpfs. The path proves nothing here: through
	 * /proc/thread-self/fd, the program can lead the broker to a host folder that init holds
	 * open, and the host's /tmp/x then reads like the private /tmp/x. */
	return is_on_file_system_of(target, "/") ||
	       (policy->terminal && is_on_file_system_of(target, "/dev/pts"));
}

bool broker_target_is_writable(const struct broker_target *target,
			       const struct confinement *confinement)
{
	if (broker_target_is_private(target, confinement))
		return true;
	const struct view_entry *entry = view_find(confinement->view, target->real);
	return entry && entry->access == ACCESS_WRITE;
}
