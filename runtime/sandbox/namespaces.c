#include "runtime/sandbox/namespaces.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "runtime/state/host.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Where the host's root is while the new one is furnished. */
#define OLD_ROOT "/.host"

enum { CALL_MOUNT_SETATTR = 442, RECURSIVE = 0x8000 };

pid_t namespaces_fork(const struct policy *policy)
{
	long flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC |
		     (policy->net ? 0 : CLONE_NEWNET);
	return (pid_t)syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);
}

static int write_text(const char *path, const char *text)
{
	cleanup_fd int fd = open(path, O_WRONLY | O_CLOEXEC);
	return fd < 0 || write(fd, text, strlen(text)) < 0 ? -1 : 0;
}

static int map_ids(uid_t user, gid_t group)
{
	cleanup_free char *users = xformat("%u %u 1", user, user),
			  *groups = xformat("%u %u 1", group, group);
	return write_text("/proc/self/setgroups", "deny") < 0 ||
			       write_text("/proc/self/uid_map", users) < 0 ?
		       -1 :
		       write_text("/proc/self/gid_map", groups);
}

/* `flags` may be MS_RDONLY, MS_NOSUID and MS_NODEV, which mount_setattr numbers alike. */
static int bind_mount(const char *from, const char *to, unsigned long flags)
{
	const uint64_t attributes[4] = { flags };
	if (mount(from, to, NULL, MS_BIND | MS_REC, NULL) < 0)
		return -1;
	if (syscall(CALL_MOUNT_SETATTR, AT_FDCWD, to, RECURSIVE, attributes, sizeof attributes) ==
	    0)
		return 0;
	/* Before Linux 5.12 only one mount can be changed, so it must have none under it. */
	struct statvfs now;
	if (errno != ENOSYS || umount2(to, MNT_DETACH) < 0 ||
	    mount(from, to, NULL, MS_BIND, NULL) < 0 || statvfs(to, &now) < 0)
		return -1;
	return mount(NULL, to, NULL,
		     MS_BIND | MS_REMOUNT | flags |
			     (now.f_flag & (MS_RDONLY | MS_NODEV | MS_NOEXEC)),
		     NULL);
}

static int show(const struct opening *opening, struct error *err)
{
	static const unsigned long flags[] = { [ACCESS_READ] = MS_RDONLY | MS_NODEV,
					       [ACCESS_WRITE] = MS_NODEV,
					       [ACCESS_DEVICE] = MS_RDONLY,
					       [ACCESS_SOCKET] = MS_RDONLY | MS_NODEV };
	cleanup_free char *from = xformat(OLD_ROOT "%s", opening->real);
	cleanup_free char *folder =
		opening->is_folder ? xstrdup(opening->path) : path_folder(opening->path);
	make_folders(folder, 0755);
	if (!opening->is_folder)
		mknod(opening->path, S_IFREG | 0444, 0);
	/* A link in a granted folder may lead to what is not shown. */
	if (bind_mount(from, opening->path, flags[opening->access] | MS_NOSUID) < 0 &&
	    errno != ENOENT)
		return fail_errno(err, NO_CURE, "cannot show %s", opening->path);
	return 0;
}

/* The shim names a host by its root, which is now another. */
static int show_host_state(const char *folder, const char *old_key, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	if (make_folders(folder, 0755) < 0 ||
	    mount("tmpfs", folder, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755,size=4k") < 0)
		return fail_errno(err, NO_CURE, "cannot show %s", folder);
	const char *const names[][2] = { { pool_copy(&pool, host_key().text), old_key },
					 { "names", "names" } };
	for (size_t i = 0; i < COUNT(names); i++)
		if (show(&(struct opening){ pool_keep(&pool, path_join(folder, names[i][0])),
					    pool_keep(&pool, path_join(folder, names[i][1])),
					    ACCESS_READ, .is_folder = true },
			 err) < 0)
			return -1;
	return mount(NULL, folder, NULL, MS_BIND | MS_REMOUNT | MS_RDONLY | MS_NOSUID | MS_NODEV,
		     NULL) < 0 ?
		       fail_errno(err, NO_CURE, "cannot seal %s", folder) :
		       0;
}

/* Root owns the kernel's settings here even without capabilities. But CUDA names its threads
 * through /proc, so with a GPU the processes' own folders stay writable. */
static int mount_proc(const struct policy *policy, uid_t user)
{
	bool is_writable = user != 0 || policy->gpu;
	if (mkdir("/proc", 0555) < 0 ||
	    mount("proc", "/proc", "proc",
		  MS_NOSUID | MS_NODEV | MS_NOEXEC | (is_writable ? 0 : MS_RDONLY), NULL) < 0)
		return -1;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (user == 0 && is_writable && list_folder("/proc", &pool, &names) < 0)
		return -1;
	vector_each (name, &names) {
		const char *path = pool_format(&pool, "/proc/%s", *name);
		struct stat status;
		if (!isdigit((unsigned char)**name) && lstat(path, &status) == 0 &&
		    !S_ISLNK(status.st_mode) &&
		    bind_mount(path, path, MS_RDONLY | MS_NOSUID | MS_NODEV) < 0)
			return -1;
	}
	return 0;
}

static int make_own_folders(void)
{
	static const char *const writable[] = { "/tmp", "/dev/shm", NAMESPACE_HOME };
	static const char *const links[][2] = { { "/proc/self/fd", "/dev/fd" },
						{ "fd/0", "/dev/stdin" },
						{ "fd/1", "/dev/stdout" },
						{ "fd/2", "/dev/stderr" } };
	/* A mount of its own stays writable when the root is sealed. */
	for (size_t i = 0; i < COUNT(writable); i++)
		if (make_folders(writable[i], 0755) < 0 ||
		    mount(writable[i], writable[i], NULL, MS_BIND, NULL) < 0)
			return -1;
	for (size_t i = 0; i < COUNT(links); i++)
		if (symlink(links[i][0], links[i][1]) < 0)
			return -1;
	return 0;
}

static int enter_empty_root(void)
{
	/* Any folder will do, as the pivot uncovers it again, and this one is sure to exist. */
	if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) < 0 ||
	    mount("tmpfs", "/proc", "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") < 0 ||
	    mkdir("/proc" OLD_ROOT, 0700) < 0 ||
	    syscall(SYS_pivot_root, "/proc", "/proc" OLD_ROOT) < 0)
		return -1;
	return chdir("/");
}

static void start_loopback(void)
{
	cleanup_fd int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){ .ifr_name = "lo", .ifr_flags = IFF_UP });
}

int namespaces_furnish(const struct view *view, uid_t user, gid_t group, struct error *err)
{
	struct short_text old_key = host_key();
	if (map_ids(user, group) < 0 || enter_empty_root() < 0 || make_own_folders() < 0)
		return fail_errno(err, NO_CURE, "they give no rights here");
	if (mount_proc(view->policy, user) < 0)
		return fail_errno(err, NO_CURE, "they cannot have a /proc of their own here");
	vector_each (opening, &view->openings)
		if (show(opening, err) < 0)
			return -1;
	if (view->host_state && show_host_state(view->host_state, old_key.text, err) < 0)
		return -1;
	if (umount2(OLD_ROOT, MNT_DETACH) < 0 || rmdir(OLD_ROOT) < 0 ||
	    mount(NULL, "/", NULL, MS_BIND | MS_REMOUNT | MS_RDONLY | MS_NOSUID | MS_NODEV, NULL) <
		    0)
		return fail_errno(err, NO_CURE, "cannot seal the new root");
	if (!view->policy->net)
		start_loopback();
	return 0;
}
