#include "runtime/sandbox/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From <linux/landlock.h> of newer kernels than distributions' headers have. */
enum { RIGHT_REFER = 1 << 13, RIGHT_TRUNCATE = 1 << 14, RIGHT_CONNECT = 1 << 16 };
enum { SCOPE_ABSTRACT_SOCKETS = 1, SCOPE_SIGNALS = 2 };
struct ruleset_attributes {
	uint64_t file_rights, network_rights, scopes;
};

enum {
	RIGHTS_OF_ABI_1 = RIGHT_REFER - 1,
	RIGHTS_ALL = RIGHTS_OF_ABI_1 | RIGHT_REFER | RIGHT_TRUNCATE,
	RIGHTS_READ_FILE = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
	RIGHTS_WRITE_FILE = LANDLOCK_ACCESS_FS_WRITE_FILE | RIGHT_TRUNCATE,
	RIGHTS_READ = RIGHTS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
	/* A new device node would open any device of the host. */
	RIGHTS_WRITE = RIGHTS_ALL & ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK),
};

struct ruleset {
	int fd;
	uint64_t handled; /* the rights that are denied unless a rule allows them */
};

int landlock_abi(void)
{
	long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
	return abi < 0 ? 0 : (int)abi;
}

static int allow_fd(const struct ruleset *ruleset, int fd, uint64_t rights)
{
	struct stat status;
	if (fstat(fd, &status) < 0)
		return -1;
	/* The kernel refuses a rule with a right that is not handled, or a folder's right on a
	 * file. */
	rights &= ruleset->handled;
	if (!S_ISDIR(status.st_mode))
		rights &= RIGHTS_READ_FILE | RIGHTS_WRITE_FILE | RIGHT_CONNECT;
	const struct landlock_path_beneath_attr rule = { .allowed_access = rights,
							 .parent_fd = fd };
	return (int)syscall(SYS_landlock_add_rule, ruleset->fd, LANDLOCK_RULE_PATH_BENEATH, &rule,
			    0);
}

/* A path that cannot be opened gets no rule, and so stays denied. */
static int allow_path(const struct ruleset *ruleset, const char *path, uint64_t rights,
		      struct error *err)
{
	cleanup_fd int fd = open(path, O_PATH | O_CLOEXEC);
	if (fd >= 0 && allow_fd(ruleset, fd, rights) < 0)
		return fail_errno(err, NO_CURE, "cannot give the sandbox access to %s", path);
	return 0;
}

static int allow_view(const struct ruleset *ruleset, const struct confinement *confinement,
		      struct error *err)
{
	static const uint64_t rights[] = {
		[ACCESS_READ] = RIGHTS_READ,
		[ACCESS_WRITE] = RIGHTS_WRITE,
		[ACCESS_DEVICE] = RIGHTS_READ | RIGHTS_WRITE_FILE,
		[ACCESS_SOCKET] = RIGHTS_READ | RIGHT_CONNECT,
	};
	const struct view *view = confinement->view;
	vector_each (entry, &view->entries)
		if (allow_path(ruleset, entry->real, rights[entry->access], err) < 0)
			return -1;
	if (view->host_state && allow_path(ruleset, view->host_state, RIGHTS_READ, err) < 0)
		return -1;
	if (allow_path(ruleset, confinement->home, RIGHTS_WRITE, err) < 0 ||
	    allow_path(ruleset, confinement->temporary, RIGHTS_WRITE, err) < 0 ||
	    allow_path(ruleset, confinement->shared_memory, RIGHTS_WRITE, err) < 0 ||
	    allow_path(ruleset, confinement->listings, RIGHTS_READ, err) < 0)
		return -1;
	/* The memory, variables and descriptors of processes outside stay closed: Landlock denies
	 * whatever in /proc needs the right to trace them. */
	return allow_path(ruleset, "/proc", RIGHTS_READ, err);
}

/* The mounts enforce the view. Landlock keeps the program from opening a stream's file anew,
 * through /proc/self/fd, and from connecting to a socket of the host's in a granted folder. */
static int allow_new_root(const struct ruleset *ruleset, const struct view *view, struct error *err)
{
	vector_each (entry, &view->entries)
		if (entry->access == ACCESS_SOCKET &&
		    allow_path(ruleset, entry->path, RIGHTS_READ | RIGHT_CONNECT, err) < 0)
			return -1;
	return allow_path(ruleset, "/", RIGHTS_WRITE, err);
}

/* A stream may be opened again, as /dev/stdout, but only for the access that it has already. */
static void allow_stream(const struct ruleset *ruleset, int stream)
{
	int flags = fcntl(stream, F_GETFL);
	if (flags < 0 || (flags & O_PATH))
		return;
	int mode = flags & (O_WRONLY | O_RDWR);
	uint64_t rights = 0;
	if (mode != O_WRONLY)
		rights |= LANDLOCK_ACCESS_FS_READ_FILE;
	if (mode != O_RDONLY)
		rights |= RIGHTS_WRITE_FILE;
	/* This fails for pipes and sockets, which need no rule. */
	allow_fd(ruleset, stream, rights);
}

/* Network rights are not used, as they cover only TCP. The filter denies the network. */
static struct ruleset_attributes attributes_of_abi(int abi)
{
	struct ruleset_attributes attributes = { .file_rights = RIGHTS_OF_ABI_1 };
	if (abi >= LANDLOCK_WITH_REFER)
		attributes.file_rights |= RIGHT_REFER;
	if (abi >= LANDLOCK_WITH_TRUNCATE)
		attributes.file_rights |= RIGHT_TRUNCATE;
	if (abi >= LANDLOCK_WITH_SCOPES)
		attributes.scopes = SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS;
	/* It governs only sockets that were made outside the sandbox. */
	if (abi >= LANDLOCK_WITH_SOCKETS)
		attributes.file_rights |= RIGHT_CONNECT;
	return attributes;
}

int landlock_confine(const struct confinement *confinement, struct error *err)
{
	if (confinement->landlock_abi == 0)
		return 0;
	const struct ruleset_attributes attributes = attributes_of_abi(confinement->landlock_abi);
	cleanup_fd int fd =
		(int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
	if (fd < 0)
		return fail_errno(err, NO_CURE, "cannot start Landlock");
	const struct ruleset ruleset = { .fd = fd, .handled = attributes.file_rights };
	if (confinement->has_namespaces) {
		if (allow_new_root(&ruleset, confinement->view, err) < 0)
			return -1;
	} else if (allow_view(&ruleset, confinement, err) < 0) {
		return -1;
	}
	for (int stream = 0; stream <= STDERR_FILENO; stream++)
		allow_stream(&ruleset, stream);
	if (syscall(SYS_landlock_restrict_self, fd, 0) < 0)
		return fail_errno(err, NO_CURE, "cannot start Landlock");
	return 0;
}
