#include "runtime/cache/tree.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/progress.h"
#include "common/format/layout.h"
#include "common/format/verify.h"
#include "runtime/cache/collect.h"
#include "runtime/cache/locks.h"
#include "runtime/cache/place.h"
#include "runtime/cache/soundness.h"
#include "runtime/cache/work.h"
#include "runtime/tree/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <time.h>
#include <unistd.h>

enum {
	/* The lock file's time is the tree's last use, to this precision. */
	TOUCH_SECONDS = 60 * 60,
	/* An unpacker that was stopped must not hold up the others for ever. */
	PATIENCE_MS = 120 * 1000,
	POLL_MS = 10,
	ATTEMPTS = 4,
};

struct request {
	struct bundle *bundle;
	const char *place;
	const char *name;
	const char *root;
	struct cached_tree *tree;
	enum tree_trust trust;
};

struct short_text cache_tree_name(const struct bundle *bundle, const char *place,
				  enum tree_trust trust)
{
	struct short_text name = text_hex(bundle->trailer.id.bytes, TREE_ID_DIGITS / 2);
	sprintf(name.text + TREE_ID_DIGITS, "-%08x%s", (uint32_t)checksum(place, strlen(place)),
		trust == TREE_VERIFIED ? "v" : "");
	return name;
}

/* Takes the published tree if it is there and whole. */
static bool take_tree(const struct request *request)
{
	cleanup_fd int dir_fd = open(request->root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	cleanup_fd int lock = dir_fd < 0 ? -1 : open_to_read_at(dir_fd, TREE_LOCK);
	if (lock < 0)
		return false;
	flock(lock, LOCK_SH);

	/* gc may have withdrawn the tree while we waited for the lock. */
	cleanup_free char *lock_path = path_join(request->root, TREE_LOCK);
	struct stat held, named;
	if (fstat(lock, &held) < 0 || stat(lock_path, &named) < 0 || held.st_ino != named.st_ino ||
	    !tree_is_sound(request->bundle, dir_fd, request->root))
		return false;
	if (time(NULL) - held.st_mtime > TOUCH_SECONDS)
		futimens(lock, NULL);
	*request->tree = (struct cached_tree){ xstrdup(request->root), steal_fd(&lock) };
	return true;
}

static int add_bookkeeping(const struct request *request, int dir_fd)
{
	const struct bundle *bundle = request->bundle;
	cleanup_free char *old_lock = path_join(request->root, TREE_LOCK);
	cleanup_free char *hosts = xformat("../../../" CACHE_HOSTS "/%s", request->name);
	cleanup_free char *description = xformat(
		"%llu %s", (unsigned long long)bundle->manifest.tree_size, bundle->launch.name);
	/* Programs that run from a tree under repair keep their hold on its successor. */
	if (linkat(AT_FDCWD, old_lock, dir_fd, TREE_LOCK, 0) < 0 &&
	    create_with_text_at(dir_fd, TREE_LOCK, description) < 0)
		return -1;
	return soundness_mark_fresh(dir_fd) < 0 ? -1 : symlinkat(hosts, dir_fd, TREE_HOSTS);
}

static int build(const struct request *request, const char *work, struct error *err)
{
	cleanup_free char *store = path_join(request->place, CACHE_STORE);
	make_folders(store, 0700);
	cleanup_fd int store_fd = request->trust == TREE_VERIFIED ?
					  -1 :
					  open(store, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (tree_check_space(request->bundle, request->place, store_fd, err) < 0 ||
	    (request->trust == TREE_VERIFIED && bundle_verify(request->bundle, err) < 0))
		return -1;
	cleanup_fd int dir_fd =
		mkdir(work, 0700) < 0 ? -1 : open(work, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (dir_fd < 0)
		return fail_errno(err, NO_CURE, "cannot write there");

	debug("unpacking into %s", work);
	const struct unpack_target target = { dir_fd, request->root, store_fd, .writable = false };
	if (tree_unpack(request->bundle, &target, err) < 0)
		return -1;
	return add_bookkeeping(request, dir_fd) < 0 ?
		       fail_errno(err, NO_CURE, "cannot write there") :
		       0;
}

/* NFS can report a rename as failed after doing it, and another process can publish first: so
 * only the tree that is there afterwards counts. */
static int publish(const struct request *request, const char *work, struct error *err)
{
	bool blocked = rename(work, request->root) < 0;
	int cause = errno;
	if (take_tree(request))
		return 0;
	if (blocked && (cause == ENOTEMPTY || cause == EEXIST || cause == ENOTDIR)) {
		debug("replacing the damaged tree %s", request->root);
		cleanup_free char *damaged = work_withdraw(request->place, request->root);
		blocked = rename(work, request->root) < 0;
		cause = errno;
		if (damaged)
			remove_tree(damaged);
		if (take_tree(request))
			return 0;
	}
	error_set_errno(err, blocked ? cause : ENOENT, NO_CURE, "cannot put the tree in place");
	return -1;
}

static int unpack_and_publish(const struct request *request, struct error *err)
{
	int result = -1;
	/* ENOENT means that a cleaner took the work folder or the new tree. */
	for (int attempt = 0; attempt < ATTEMPTS && result < 0; attempt++) {
		cleanup_free char *work = work_folder_path(request->place, request->name);
		result = build(request, work, err) < 0 ? -1 : publish(request, work, err);
		remove_tree(work);
		if (result < 0 && err->errnum != ENOENT)
			break;
	}
	return result;
}

/* Waits while another process unpacks the same tree; gives the lock, or -1 to go without. */
static int wait_for_turn(const struct request *request, const char *lock_path)
{
	int lock;
	int64_t deadline = milliseconds_now() + PATIENCE_MS;
	while (lock_try(lock_path, O_CREAT, &lock) == LOCK_BUSY && milliseconds_now() < deadline) {
		nanosleep(&(struct timespec){ .tv_nsec = POLL_MS * 1000000L }, NULL);
		if (take_tree(request))
			break;
	}
	return lock;
}

static int create_tree(const struct request *request, struct error *err)
{
	cleanup_free char *trees = path_join(request->place, CACHE_TREES);
	cleanup_free char *work = path_join(request->place, CACHE_WORK);
	if (make_folders(trees, 0700) < 0 || make_folders(work, 0700) < 0)
		return fail_errno(err, NO_CURE, "cannot write there");

	cleanup_free char *lock_path = work_lock_path(request->place, request->name);
	cleanup_fd int lock = wait_for_turn(request, lock_path);
	int result = 0;
	if (!request->tree->root && !take_tree(request)) {
		work_sweep(request->place, lock >= 0 ? request->name : NULL);
		result = unpack_and_publish(request, err);
		/* Afterwards, so that the new tree could share the old ones' files. */
		if (result == 0)
			cache_evict(request->place);
	}
	if (lock >= 0)
		unlink(lock_path);
	return result;
}

static enum place_result get_tree_in(void *context, const char *place, struct error *err)
{
	struct request request = *(struct request *)context;
	struct short_text name = cache_tree_name(request.bundle, place, request.trust);
	cleanup_free char *root = xformat("%s/" CACHE_TREES "/%s", place, name.text);
	request.place = place;
	request.name = name.text;
	request.root = root;
	if (take_tree(&request)) {
		debug("found the tree %s", root);
		return PLACE_DONE;
	}
	if (bundle_load_manifest(request.bundle, err) < 0)
		return PLACE_FAILED;
	if (create_tree(&request, err) == 0)
		return PLACE_DONE;
	return error_is_bundles_fault(err) ? PLACE_FAILED : PLACE_UNFIT;
}

int cache_get_tree(struct bundle *bundle, enum tree_trust trust, struct cached_tree *tree,
		   struct error *err)
{
	*tree = (struct cached_tree){ .lock_fd = -1 };
	/* This checks the id, by which it could otherwise claim another bundle's tree. */
	if (trust == TREE_VERIFIED && bundle_require_payload(bundle, err) < 0)
		return -1;
	/* The cache is private whatever the caller's umask, and usable under the strictest. */
	mode_t callers_mask = umask(022);
	int result = cache_use_first_place(
		get_tree_in, &(struct request){ .bundle = bundle, .tree = tree, .trust = trust },
		err);
	umask(callers_mask);
	return result;
}
