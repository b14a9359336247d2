#include "bundler/trace/enter_root.h"

#include "common/base/files.h"
#include "common/base/path.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Any folder would do to hold the new root for a moment. */
#define STAGE "/tmp"

static const char *const shared_folders[] = { "/proc", "/dev",	"/sys", "/run",	 "/tmp",
					      "/home", "/root", "/mnt", "/media" };

static bool is_shared(const char *path)
{
	for (size_t i = 0; i < COUNT(shared_folders); i++)
		if (path_under(path, shared_folders[i]))
			return true;
	return false;
}

const char *path_in_source(struct source *source, const char *path)
{
	return is_shared(path) ? source_host_place(source, path) : path;
}

static int write_text(const char *path, const char *text)
{
	cleanup_fd int fd = open(path, O_WRONLY | O_CLOEXEC);
	return write(fd, text, strlen(text)) < 0 ? -1 : 0;
}

static int make_namespaces(struct pool *pool)
{
	const char *user = pool_format(pool, "%u %u 1", geteuid(), geteuid());
	const char *group = pool_format(pool, "%u %u 1", getegid(), getegid());
	/* Root keeps its rights over other users' files if it can do without a user namespace. */
	if (unshare(CLONE_NEWNS) < 0 && (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0 ||
					 write_text("/proc/self/setgroups", "deny") < 0 ||
					 write_text("/proc/self/uid_map", user) < 0 ||
					 write_text("/proc/self/gid_map", group) < 0))
		return -1;
	if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) < 0 ||
	    mount("root", STAGE, "tmpfs", 0, "mode=755") < 0 ||
	    mkdir(STAGE SOURCE_HOST, 0755) < 0 ||
	    syscall(SYS_pivot_root, STAGE, STAGE SOURCE_HOST) < 0)
		return -1;
	return chdir("/");
}

static int show_at(const char *from, const char *path)
{
	struct stat status;
	cleanup_free char *target = read_link_at(AT_FDCWD, from);
	if (target)
		return symlink(target, path);
	if (stat(from, &status) < 0 || !S_ISDIR(status.st_mode))
		return 0;
	return mkdir(path, 0755) < 0 ? -1 : mount(from, path, NULL, MS_BIND | MS_REC, NULL);
}

int enter_root(struct source *source, struct error *err)
{
	if (!source->root)
		return 0;
	struct pool *pool = &source->pool;
	cleanup_vector string_list names = { 0 };
	list_folder(source->root, pool, &names);
	int result = make_namespaces(pool);
	for (size_t i = 0; i < COUNT(shared_folders) && result == 0; i++)
		result = show_at(pool_format(pool, SOURCE_HOST "%s", shared_folders[i]),
				 shared_folders[i]);
	vector_each (name, &names) {
		const char *path = pool_format(pool, "/%s", *name);
		if (result == 0 && !is_shared(path) && !path_under(path, SOURCE_HOST))
			result = show_at(pool_format(pool, SOURCE_HOST "%s%s", source->root, path),
					 path);
	}
	for (size_t i = 0; source_merged_folders[i] && result == 0; i++)
		if (access(source_merged_folders[i], F_OK) < 0)
			result = symlink(pool_format(pool, "usr%s", source_merged_folders[i]),
					 source_merged_folders[i]);
	if (result < 0)
		return fail_errno(err, cure("use sudo, or name the files with --add"),
				  "--trace with --from needs user namespaces");
	return 0;
}
