#include "common/system/namespaces.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Holds the new root until the pivot, which uncovers it again. Any folder would do, but this is
 * the only one that a minimal root is sure to have. */
#define STAGING_FOLDER "/proc"

/* mount_setattr, AT_RECURSIVE and struct mount_attr, which musl's headers lack. */
enum { CALL_MOUNT_SETATTR = 442, SETATTR_RECURSIVE = 0x8000 };
struct mount_attributes {
	uint64_t set, clear, propagation, user_namespace;
};

static int write_setting(const char *path, const char *text, struct error *err)
{
	cleanup_fd int fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0 || write(fd, text, strlen(text)) < 0)
		return fail_errno(err, NO_CURE, "cannot write %s", path);
	return 0;
}

int namespace_map_ids(uid_t user, gid_t group, struct error *err)
{
	cleanup_free char *user_map = xformat("%u %u 1", user, user);
	cleanup_free char *group_map = xformat("%u %u 1", group, group);
	/* The kernel takes an unprivileged gid_map only after setgroups has been denied. */
	if (write_setting("/proc/self/setgroups", "deny", err) < 0 ||
	    write_setting("/proc/self/uid_map", user_map, err) < 0)
		return -1;
	return write_setting("/proc/self/gid_map", group_map, err);
}

int namespace_unshare_mounts(struct error *err)
{
	if (unshare(CLONE_NEWNS) == 0)
		return 0;
	uid_t user = geteuid();
	gid_t group = getegid();
	if (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0)
		return fail_errno(err, NO_CURE, "cannot create a user namespace");
	return namespace_map_ids(user, group, err);
}

int namespace_enter_empty_root(const char *old_root, struct error *err)
{
	if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) < 0)
		return fail_errno(err, NO_CURE, "cannot make the mounts private");
	if (mount("tmpfs", STAGING_FOLDER, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") < 0)
		return fail_errno(err, NO_CURE, "cannot mount a new root on " STAGING_FOLDER);
	cleanup_free char *staged_old_root = xformat(STAGING_FOLDER "%s", old_root);
	if (make_folders(staged_old_root, 0755) < 0 ||
	    syscall(SYS_pivot_root, STAGING_FOLDER, staged_old_root) < 0 || chdir("/") < 0)
		return fail_errno(err, NO_CURE, "cannot enter the new root");
	return 0;
}

/* Failures are left to mount: the mount point may exist already, in a read-only folder. */
static void make_mount_point(const char *path, bool is_folder)
{
	if (is_folder) {
		make_folders(path, 0755);
		return;
	}
	cleanup_free char *folder = path_folder(path);
	make_folders(folder, 0755);
	mknod(path, S_IFREG | 0444, 0);
}

/* Before Linux 5.12 flags are set on one mount at a time. So the recursive bind is replaced by a
 * plain one, which leaves no mount under `to` without them. */
static int rebind_with_flags(const char *from, const char *to, unsigned long flags)
{
	struct statvfs status;
	if (umount2(to, MNT_DETACH) < 0 || mount(from, to, NULL, MS_BIND, NULL) < 0 ||
	    statvfs(to, &status) < 0)
		return -1;
	/* A user namespace may not clear the flags that the mount came with. */
	unsigned long inherited = status.f_flag & (MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC);
	return mount(NULL, to, NULL, MS_BIND | MS_REMOUNT | flags | inherited, NULL);
}

static int bind_with_flags(const char *from, const char *to, unsigned long flags)
{
	if (mount(from, to, NULL, MS_BIND | MS_REC, NULL) < 0)
		return -1;
	if (flags == 0)
		return 0;
	/* MOUNT_ATTR_RDONLY, _NOSUID and _NODEV have the values of the MS_ flags. */
	const struct mount_attributes attributes = { .set = flags };
	if (syscall(CALL_MOUNT_SETATTR, AT_FDCWD, to, SETATTR_RECURSIVE, &attributes,
		    sizeof attributes) == 0)
		return 0;
	if (errno != ENOSYS)
		return -1;
	return rebind_with_flags(from, to, flags);
}

int namespace_bind(const char *from, const char *to, unsigned long flags, struct error *err)
{
	struct stat status;
	if (stat(from, &status) < 0)
		return fail_errno(err, NO_CURE, "cannot mount %s", to);
	make_mount_point(to, S_ISDIR(status.st_mode));
	if (bind_with_flags(from, to, flags) < 0)
		return fail_errno(err, NO_CURE, "cannot mount %s", to);
	return 0;
}

int namespace_leave_old_root(const char *old_root, struct error *err)
{
	if (umount2(old_root, MNT_DETACH) < 0 || rmdir(old_root) < 0)
		return fail_errno(err, NO_CURE, "cannot leave the old root");
	return 0;
}
