#include "runtime/start/mounts.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/format/layout.h"
#include "common/system/namespaces.h"
#include "runtime/start/mount_points.h"
#include "runtime/start/user_copies.h"
#include "runtime/state/host.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#define FORBIDDEN_CURE \
	"allow user namespaces, or pack with --paths library and point the program at ${ROOT}"

struct bind {
	const char *source;
	const char *place; /* with no link in its folder */
	struct stat status; /* of the source */
	unsigned long flags;
};

struct plan {
	VECTOR(struct bind) binds;
	mount_point_list points;
	struct pool pool;
};

static void plan_free(struct plan *plan)
{
	free(plan->binds.items);
	free(plan->points.items);
	pool_free(&plan->pool);
}

/* The real path of the last folder above `path` that exists. `*rest` gets what follows it. */
static char *find_real_folder(const char *path, const char **rest)
{
	cleanup_free char *folder = xstrdup(path);
	for (char *slash; (slash = strrchr(folder, '/')) && slash != folder;) {
		*slash = '\0';
		struct stat status;
		char *real = NULL;
		if (stat(folder, &status) == 0 && S_ISDIR(status.st_mode))
			real = realpath(folder, NULL);
		*rest = path + (slash - folder) + 1;
		if (real)
			return real;
	}
	*rest = path + 1;
	return xstrdup("/");
}

static bool is_in_planned_folder(const struct plan *plan, const char *place)
{
	vector_each (bind, &plan->binds)
		if (path_under(place, bind->place))
			return true;
	return false;
}

/* /bin/x and /usr/bin/x may be one place, and a link on the host may lead to a planned one. */
static bool is_shown_already(const struct plan *plan, const struct bind *wanted)
{
	cleanup_free char *real = realpath(wanted->place, NULL);
	vector_each (bind, &plan->binds)
		if (is_same_file(&bind->status, &wanted->status) &&
		    (text_equal(bind->place, wanted->place) ||
		     (real && text_equal(bind->place, real))))
			return true;
	return false;
}

static void plan_bind(struct plan *plan, const char *source, const char *path, unsigned long flags)
{
	struct bind bind = { .source = source, .flags = flags };
	struct stat there;
	/* A bundle that starts itself finds its mounts in place. */
	if (stat(source, &bind.status) < 0 ||
	    (stat(path, &there) == 0 && is_same_file(&there, &bind.status)))
		return;
	const char *rest;
	const char *folder = pool_keep(&plan->pool, find_real_folder(path, &rest));
	bind.place = pool_keep(&plan->pool, path_join(folder, rest));
	if (is_shown_already(plan, &bind))
		return;
	/* A mount on a link would cover what the link leads to, which may be any program. */
	bool is_folder = S_ISDIR(bind.status.st_mode);
	bool has_point = lstat(bind.place, &there) == 0 && !S_ISLNK(there.st_mode) &&
			 S_ISDIR(there.st_mode) == is_folder;
	if (!has_point && !is_in_planned_folder(plan, bind.place))
		vector_push(&plan->points, (struct mount_point){ .host_folder = folder,
								 .path = bind.place,
								 .is_folder = is_folder });
	vector_push(&plan->binds, bind);
}

/* A link on the host needs no mount if it leads to the right one, so links are planned last. */
static void plan_packed_paths(const struct launch *launch, const char *root, struct plan *plan)
{
	cleanup_vector VECTOR(struct mount) on_links = { 0 };
	vector_each (mount, &launch->mounts) {
		const struct mount absolute = {
			.place = pool_format(&plan->pool, "/%s", mount->place),
			.path = pool_keep(&plan->pool, path_join(root, mount->path)),
		};
		struct stat status;
		if (mount->yields_to_host && access(absolute.place, F_OK) == 0)
			continue;
		if (lstat(absolute.place, &status) == 0 && S_ISLNK(status.st_mode))
			vector_push(&on_links, absolute);
		else
			plan_bind(plan, absolute.path, absolute.place, MS_RDONLY);
	}
	vector_each (mount, &on_links)
		plan_bind(plan, mount->path, mount->place, MS_RDONLY);
}

static int make_plan(const struct launch *launch, const char *root, struct plan *plan,
		     struct error *err)
{
	plan_packed_paths(launch, root, plan);
	cleanup_free char *copies = user_copies_folder(launch);
	for (size_t i = 0; copies && i < launch->writable_paths.count; i++) {
		const char *path = pool_format(&plan->pool, "/%s", launch->writable_paths.items[i]);
		plan_bind(plan, pool_format(&plan->pool, "%s%s", copies, path), path, 0);
	}
	vector_each (bind, &plan->binds) {
		if (path_under(root, bind->place))
			return fail(err, cure("set HOLDALL_CACHE to a directory elsewhere"),
				    "cannot mount %s, because the unpacked bundle is inside it",
				    bind->place);
		if (copies && path_under(copies, bind->place))
			return fail(err, cure("set XDG_DATA_HOME to a directory elsewhere"),
				    "cannot mount %s, because your writable copies are inside it",
				    bind->place);
	}
	return 0;
}

static int enter_namespace(struct error *err)
{
	/* EINVAL: the kernel still counts a thread of the unpacking that has just been joined. */
	for (int tries = 100; namespace_unshare_mounts(err) < 0; tries--) {
		if (err->errnum != EINVAL || tries == 0)
			return -1;
		usleep(1000);
	}
	/* The host's later mounts still arrive, and ours do not leave. Ubuntu's AppArmor rule
	 * grants the namespace and then denies this. */
	if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0)
		return fail_errno(err, NO_CURE, "cannot mount in a new namespace");
	return 0;
}

/* The shim finds this host's state by a key that depends on the root folder, which may be new. */
static int carry_host_state(const char *root, const char *old_key, struct error *err)
{
	struct short_text new_key = host_key();
	cleanup_free char *old_state = xformat("%s/" TREE_HOSTS "/%s", root, old_key);
	if (text_equal(new_key.text, old_key) || access(old_state, F_OK) < 0)
		return 0;
	cleanup_free char *new_state = xformat("%s/" TREE_HOSTS "/%s", root, new_key.text);
	return namespace_bind(old_state, new_state, 0, err);
}

/* Absolute and relative paths must reach a file through the same mount, or rename fails between
 * them. A folder that is covered now stays the working one only as it was: the host's. */
static void enter_working_folder(int old_fd, const char *path, bool has_new_root)
{
	struct stat old, new;
	bool is_same = path && fstat(old_fd, &old) == 0 && stat(path, &new) == 0 &&
		       is_same_file(&old, &new);
	if (path && (is_same || has_new_root) && chdir(path) == 0)
		return;
	if (fchdir(old_fd) < 0)
		debug("cannot return to the working directory");
}

int mounts_enter(const struct launch *launch, const char *root, struct error *err)
{
	cleanup(plan_free) struct plan plan = { 0 };
	if (make_plan(launch, root, &plan, err) < 0)
		return -1;
	struct short_text old_key = host_key();
	if (enter_namespace(err) < 0) {
		error_add_context(
			err, "the bundle was packed with --paths mount, which this host forbids");
		return fail_with_cure(err, FORBIDDEN_CURE);
	}
	cleanup_free char *working_folder = getcwd(NULL, 0);
	cleanup_fd int working_fd = open("/proc/self/cwd", O_PATH | O_CLOEXEC);
	if (mount_points_make(&plan.points, err) < 0)
		return fail_in(err, "--paths mount");
	vector_each (bind, &plan.binds) {
		debug("mounting %s", bind->place);
		if (namespace_bind(bind->source, bind->place, bind->flags, err) < 0)
			return fail_in(err, "--paths mount");
	}
	enter_working_folder(working_fd, working_folder,
			     !text_equal(host_key().text, old_key.text));
	return carry_host_state(root, old_key.text, err);
}
