#include "runtime/sandbox/namespaces.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/system/namespaces.h"
#include "runtime/sandbox/packed_paths.h"
#include "runtime/state/host.h"

#include <ctype.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Where the host's root is mounted while the new one is built. */
#define OLD_ROOT "/.host"

enum { MOUNT_READ_ONLY = MS_RDONLY | MS_NOSUID | MS_NODEV };

pid_t namespaces_fork(const struct policy *policy)
{
	long flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC;
	if (!policy->net)
		flags |= CLONE_NEWNET;
	return (pid_t)syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);
}

static int bind_host_path(const char *real, const char *path, enum access access, struct error *err)
{
	/* Devices and sockets can be written on a read-only mount, but their modes cannot change.
	 */
	static const unsigned long flags[] = {
		[ACCESS_READ] = MOUNT_READ_ONLY,
		[ACCESS_WRITE] = MS_NOSUID | MS_NODEV,
		[ACCESS_DEVICE] = MS_RDONLY | MS_NOSUID,
		[ACCESS_SOCKET] = MOUNT_READ_ONLY,
	};
	cleanup_free char *from = xformat(OLD_ROOT "%s", real);
	/* ENOENT: `path` goes through a link in a granted folder, whose target is not in the view.
	 */
	if (namespace_bind(from, path, flags[access], err) < 0 && err->errnum != ENOENT)
		return -1;
	return 0;
}

static int make_read_only(const char *mount_point, struct error *err)
{
	if (mount(NULL, mount_point, NULL, MS_BIND | MS_REMOUNT | MOUNT_READ_ONLY, NULL) < 0)
		return fail_errno(err, NO_CURE, "cannot make %s read-only", mount_point);
	return 0;
}

/* The shim finds this host's state under a key that it computes from the root directory. The key
 * differs in the new root, so the state that was written under `old_key` is shown under the new. */
static int bind_host_state(const char *folder, const char *old_key, struct error *err)
{
	if (make_folders(folder, 0755) < 0 ||
	    mount("tmpfs", folder, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755,size=4k") < 0)
		return fail_errno(err, NO_CURE, "cannot mount %s", folder);
	cleanup_free char *old_state = path_join(folder, old_key);
	cleanup_free char *new_state = path_join(folder, host_key().text);
	cleanup_free char *names = path_join(folder, "names");
	if (bind_host_path(old_state, new_state, ACCESS_READ, err) < 0 ||
	    bind_host_path(names, names, ACCESS_READ, err) < 0)
		return -1;
	return make_read_only(folder, err);
}

/* Makes all of /proc read-only but the folders of processes and the links to them. */
static int protect_kernel_settings(struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (list_folder("/proc", &pool, &names) < 0)
		return fail_errno(err, NO_CURE, "cannot list /proc");
	vector_each (name, &names) {
		const char *path = pool_format(&pool, "/proc/%s", *name);
		struct stat status;
		if (isdigit((unsigned char)**name) || lstat(path, &status) < 0 ||
		    S_ISLNK(status.st_mode))
			continue;
		if (namespace_bind(path, path, MOUNT_READ_ONLY, err) < 0)
			return -1;
	}
	return 0;
}

/* User 0 can write the kernel's settings, such as /proc/sys/kernel/core_pattern, even without
 * capabilities, so it gets a read-only /proc. CUDA fails unless it can name its threads through
 * /proc, so with a GPU the folders of processes stay writable. */
static int mount_proc(const struct policy *policy, uid_t user, struct error *err)
{
	unsigned long flags = MS_NOSUID | MS_NODEV | MS_NOEXEC;
	if (user == 0 && !policy->gpu)
		flags |= MS_RDONLY;
	if (mkdir("/proc", 0555) < 0 || mount("proc", "/proc", "proc", flags, NULL) < 0)
		return fail_errno(err, NO_CURE, "cannot mount a new /proc");
	if (user == 0 && policy->gpu)
		return protect_kernel_settings(err);
	return 0;
}

static int make_private_folders(struct error *err)
{
	static const char *const folders[] = { "/tmp", "/dev/shm", NAMESPACE_HOME };
	for (size_t i = 0; i < COUNT(folders); i++) {
		if (make_folders(folders[i], 0755) < 0)
			return fail_errno(err, NO_CURE, "cannot create %s", folders[i]);
		/* As a mount of its own, it stays writable when the root becomes read-only. */
		if (namespace_bind(folders[i], folders[i], 0, err) < 0)
			return -1;
	}
	return 0;
}

static int make_stream_links(struct error *err)
{
	if (symlink("/proc/self/fd", "/dev/fd") < 0 || symlink("fd/0", "/dev/stdin") < 0 ||
	    symlink("fd/1", "/dev/stdout") < 0 || symlink("fd/2", "/dev/stderr") < 0)
		return fail_errno(err, NO_CURE, "cannot create the symlinks in /dev");
	return 0;
}

/* An instance of its own holds none of the user's other terminals. */
static int mount_terminals(struct error *err)
{
	if (mkdir("/dev/pts", 0755) < 0 ||
	    mount("devpts", "/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC,
		  "newinstance,ptmxmode=0666,mode=0600") < 0 ||
	    symlink("pts/ptmx", "/dev/ptmx") < 0)
		return fail_errno(err, NO_CURE, "cannot mount a new /dev/pts");
	return 0;
}

/* A failure is no reason to refuse: the program then has even less network. */
static void start_loopback(void)
{
	cleanup_fd int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){ .ifr_name = "lo", .ifr_flags = IFF_UP });
}

int namespaces_build_root(const struct setup *setup, struct error *err)
{
	const struct view *view = setup->confinement.view;
	struct short_text old_key = host_key();
	/* Ubuntu's AppArmor rule lets the clone succeed, and then denies these. */
	if (namespace_map_ids(setup->user, setup->group, err) < 0 ||
	    namespace_enter_empty_root(OLD_ROOT, err) < 0)
		return fail_in(err, "they give no privileges here");
	/* The kernel allows a new /proc only while the old one is still mounted. */
	if (make_private_folders(err) < 0 || make_stream_links(err) < 0 ||
	    mount_proc(view->policy, setup->user, err) < 0 ||
	    (view->policy->terminal && mount_terminals(err) < 0))
		return -1;
	vector_each (entry, &view->entries)
		if (bind_host_path(entry->real, entry->path, entry->access, err) < 0)
			return -1;
	if (view->host_state && bind_host_state(view->host_state, old_key.text, err) < 0)
		return -1;
	/* A link in the tree must not lead a mount to the host's files, so those go first. */
	if (namespace_leave_old_root(OLD_ROOT, err) < 0 ||
	    packed_paths_mount(setup->program, view, err) < 0 || make_read_only("/", err) < 0)
		return -1;
	if (!view->policy->net)
		start_loopback();
	return 0;
}
