#include "runtime/sandbox/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What distributions' headers may not have yet. */
enum {
	RIGHT_REFER = 1 << 13,
	RIGHT_TRUNCATE = 1 << 14,
	SCOPE_ABSTRACT_SOCKETS = 1,
	SCOPE_SIGNALS = 2
};
enum {
	READ_FILE = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
	WRITE_FILE = LANDLOCK_ACCESS_FS_WRITE_FILE | RIGHT_TRUNCATE,
	READ = READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
	ALL = (RIGHT_TRUNCATE << 1) - 1,
	WRITE = ALL & ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK),
};

struct ruleset {
	int fd;
	uint64_t handled;
};

int landlock_abi(void)
{
	long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
	return abi < 0 ? 0 : (int)abi;
}

static long allow_fd(const struct ruleset *ruleset, int fd, uint64_t rights)
{
	struct stat status;
	if (fstat(fd, &status) < 0)
		return -1;
	rights &= ruleset->handled & (S_ISDIR(status.st_mode) ? ALL : READ_FILE | WRITE_FILE);
	return syscall(SYS_landlock_add_rule, ruleset->fd, LANDLOCK_RULE_PATH_BENEATH,
		       &(struct landlock_path_beneath_attr){ rights, fd }, 0);
}

static int allow(const struct ruleset *ruleset, const char *path, uint64_t rights,
		 struct error *err)
{
	cleanup_fd int fd = open(path, O_PATH | O_CLOEXEC);
	return fd >= 0 && allow_fd(ruleset, fd, rights) < 0 ?
		       fail_errno(err, NO_CURE, "cannot open %s to the sandbox", path) :
		       0;
}

static int allow_view(const struct ruleset *ruleset, const struct confinement *confinement,
		      struct error *err)
{
	static const uint64_t rights[] = { [ACCESS_READ] = READ,
					   [ACCESS_WRITE] = WRITE,
					   [ACCESS_DEVICE] = READ | WRITE_FILE,
					   [ACCESS_SOCKET] = READ };
	const struct view *view = confinement->view;
	vector_each (opening, &view->openings)
		if (allow(ruleset, opening->real, rights[opening->access], err) < 0)
			return -1;
	if (allow(ruleset, confinement->home, WRITE, err) < 0 ||
	    allow(ruleset, confinement->temporary, WRITE, err) < 0 ||
	    (view->host_state && allow(ruleset, view->host_state, READ, err) < 0))
		return -1;
	return allow(ruleset, "/proc", READ, err) < 0 ?
		       -1 :
		       allow(ruleset, "/sys/devices/system/cpu", READ, err);
}

int landlock_confine(const struct confinement *confinement, struct error *err)
{
	int abi = confinement->landlock_abi;
	if (abi == 0)
		return 0;
	uint64_t handled = (abi < 2			 ? RIGHT_REFER - 1 :
			    abi < LANDLOCK_WITH_TRUNCATE ? RIGHT_TRUNCATE - 1 :
							   ALL);
	/* File rights, network rights and scopes. The filter sees to the network. */
	const uint64_t attributes[] = {
		handled, 0, abi < LANDLOCK_WITH_SCOPES ? 0 : SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS
	};
	cleanup_fd int fd =
		(int)syscall(SYS_landlock_create_ruleset, attributes, sizeof attributes, 0);
	if (fd < 0)
		return fail_errno(err, NO_CURE, "cannot start Landlock");
	const struct ruleset ruleset = { fd, handled };
	/* In a root of its own, this only closes what /proc/self/fd leads out to. */
	if ((confinement->has_namespaces ? allow(&ruleset, "/", WRITE, err) :
					   allow_view(&ruleset, confinement, err)) < 0)
		return -1;
	/* /dev/stdout may be opened again, but only as it is open already. Pipes need no rule. */
	for (int stream = 0; stream <= STDERR_FILENO; stream++) {
		int flags = fcntl(stream, F_GETFL), mode = flags & (O_WRONLY | O_RDWR);
		if (flags >= 0 && !(flags & O_PATH))
			allow_fd(&ruleset, stream,
				 (mode != O_WRONLY ? LANDLOCK_ACCESS_FS_READ_FILE : 0) |
					 (mode != O_RDONLY ? WRITE_FILE : 0));
	}
	return syscall(SYS_landlock_restrict_self, fd, 0) < 0 ?
		       fail_errno(err, NO_CURE, "cannot start Landlock") :
		       0;
}
