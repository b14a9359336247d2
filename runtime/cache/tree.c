#include "runtime/cache/tree.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/progress.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"
#include "runtime/cache/build.h"
#include "runtime/cache/family.h"
#include "runtime/cache/locks.h"
#include "runtime/cache/place.h"
#include "runtime/cache/tree_state.h"
#include "runtime/cache/work.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
	/* The lock file's time is the tree's last use, to this precision. */
	TOUCH_SECONDS = 60 * 60,
	/* An unpacker that was stopped must not hold up the others for ever. */
	LONGEST_WAIT_MS = 120 * 1000,
	SHORTEST_PAUSE_MS = 10,
	ATTEMPTS = 4,
};

/* An open tree, with the shared lock that keeps gc away. */
struct held_tree {
	int dir_fd;
	int lock_fd;
};
#define NOTHING_HELD ((struct held_tree){ .dir_fd = -1, .lock_fd = -1 })

static void release(struct held_tree *held)
{
	close_indirect(&held->dir_fd);
	close_indirect(&held->lock_fd);
}

static int open_root(const struct site *site)
{
	return open(site->root, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Returns 0, or the number of the error: ENOENT if the tree is not there. */
static int hold(const struct site *site, struct held_tree *held)
{
	release(held);
	held->dir_fd = open_root(site);
	if (held->dir_fd < 0)
		return errno;
	held->lock_fd = open_to_read_at(held->dir_fd, TREE_LOCK);
	if (held->lock_fd < 0)
		return errno;
	flock(held->lock_fd, LOCK_SH);

	/* gc may have withdrawn the tree while we waited for the lock. */
	cleanup_free char *lock_path = path_join(site->root, TREE_LOCK);
	struct stat locked, named;
	if (fstat(held->lock_fd, &locked) < 0 || stat(lock_path, &named) < 0)
		return errno;
	if (!is_same_file(&locked, &named))
		return ENOENT;
	if (time(NULL) - locked.st_mtime > TOUCH_SECONDS)
		touch_file(held->lock_fd);
	return 0;
}

static bool hold_if_ready(const struct site *site, struct held_tree *held)
{
	if (hold(site, held) == 0 && tree_state_allows_start(&site->bundle->launch, held->dir_fd) &&
	    family_allows_start(site, held->dir_fd))
		return true;
	release(held);
	return false;
}

/* One process's work on a tree that is missing or due for a check. */
struct job {
	const struct site *site;
	struct held_tree *held;
	bool is_examination; /* compare every byte, and build no tree that is missing */
	char *damage; /* what a comparison found, or null */
	bool has_built;
};

static bool has_changed_file(const struct manifest *manifest, const struct tree_damage *damage)
{
	for (size_t i = 0; i < manifest->entries.count; i++)
		if (damage->entries[i] == ENTRY_CHANGED)
			return true;
	return false;
}

static int check_and_repair(struct job *job, struct error *err)
{
	const struct site *site = job->site;
	const struct manifest *manifest = &site->bundle->manifest;
	int dir_fd = job->held->dir_fd;
	debug("checking the entries of %s", site->root);
	enum tree_verdict verdict = tree_state_judge(manifest, dir_fd);
	site_make_hosts_folder(site);
	if (verdict == VERDICT_UNCHANGED && !job->is_examination) {
		tree_state_touch(dir_fd);
		return 0;
	}

	debug("checking the content of %s", site->root);
	cleanup(tree_damage_free) struct tree_damage damage = { 0 };
	if (tree_compare(site->bundle, dir_fd, site->root, &damage, err) < 0)
		return -1;
	if (tree_is_damaged(&damage)) {
		free(job->damage);
		job->damage = tree_damage_text(&damage, manifest);
		debug("the cached copy is damaged: %s", job->damage);
	} else if (verdict == VERDICT_OTHER_BOOT) {
		tree_state_record_on_disk(manifest, dir_fd);
		return 0;
	} else if (verdict == VERDICT_UNCHANGED || is_on_read_only_mount(site->root)) {
		return 0;
	}

	/* It may have been a program's save, which must not vanish in silence. */
	if (verdict == VERDICT_CHANGED && !job->is_examination &&
	    has_changed_file(manifest, &damage))
		warn("cache-changed",
		     cure("to keep such changes, pack with --writable, or use --holdall-extract"),
		     "restoring the cached copy of %s, where %s", site->bundle->launch.name,
		     job->damage);
	if (build_repair(site, &damage, dir_fd, err) < 0)
		return -1;
	return build_seal(site, dir_fd, err);
}

static int make_areas(const char *place, struct error *err)
{
	cleanup_free char *trees = path_join(place, CACHE_TREES);
	cleanup_free char *work = path_join(place, CACHE_WORK);
	if (make_folders(trees, place_folder_mode()) < 0 || make_folders(work, 0700) < 0)
		return fail_errno(err, NO_CURE, "cannot write there");
	return 0;
}

static int attempt_job(struct job *job, struct error *err)
{
	const struct site *site = job->site;
	if (make_areas(site->place, err) < 0)
		return -1;
	int published = 0;
	cleanup_fd int dir_fd = open_root(site);
	if (dir_fd >= 0) {
		if (build_add_bookkeeping(site, dir_fd, err) < 0)
			return -1;
	} else if (job->is_examination) {
		return 0;
	} else {
		/* Something other than a folder may have the tree's name. */
		unlink(site->root);
		published = build_publish(site, err);
		if (published < 0)
			return -1;
	}
	int cause = hold(site, job->held);
	if (cause) {
		error_set_errno(err, cause, NO_CURE, "cannot open the cached copy");
		return -1;
	}
	if (!published)
		return check_and_repair(job, err);
	job->has_built = true;
	return build_seal(site, job->held->dir_fd, err);
}

static int attempt_until_done(struct job *job, struct error *err)
{
	const struct site *site = job->site;
	int disturbances = 0;
	while (attempt_job(job, err) < 0) {
		bool is_full = err->errnum == ENOSPC || err->errnum == EDQUOT;
		/* A quota or a lack of inodes shows only when a write fails. */
		if (is_full && cache_make_room(site->place, site->bundle->manifest.tree_size))
			continue;
		/* ENOENT means that a cleaner took the work folder or the new tree. */
		if (err->errnum != ENOENT || ++disturbances == ATTEMPTS)
			return -1;
	}
	return 0;
}

/* A tenth of the wait so far: many starts that wait long must not use up the processor. */
static void pause_after(int64_t waited_ms)
{
	int64_t ms = MAX(waited_ms / 10, SHORTEST_PAUSE_MS);
	nanosleep(&(struct timespec){ .tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000 }, NULL);
}

/* Only one process at a time unpacks, checks or repairs a tree. The others wait for it, and mostly
 * find the tree ready then. */
static int run_job(struct job *job, struct error *err)
{
	const struct site *site = job->site;
	make_areas(site->place, err);
	cleanup_free char *lock_path = work_lock_path(site->place, site->name.text);
	cleanup_fd int lock = -1;
	int64_t start = milliseconds_now();
	bool is_ready = false, must_wait = true;
	while (must_wait && !is_ready) {
		int64_t waited = milliseconds_now() - start;
		must_wait = lock_try(lock_path, O_CREAT, &lock) == LOCK_BUSY &&
			    waited < LONGEST_WAIT_MS;
		if (must_wait)
			pause_after(waited);
		is_ready = !job->is_examination && hold_if_ready(site, job->held);
	}

	int result = 0;
	if (!is_ready) {
		work_sweep(site->place, lock >= 0 ? site->name.text : NULL);
		result = attempt_until_done(job, err);
		if (result == 0 && !job->is_examination)
			family_note_start(site, job->held->dir_fd);
	}
	/* Afterwards, so that the new tree could share the old ones' files. */
	if (result == 0 && job->has_built)
		cache_evict(site->place);
	if (lock >= 0)
		unlink(lock_path);
	return result;
}

struct tree_request {
	struct bundle *bundle;
	enum tree_kind kind;
	struct cached_tree *tree;
};

static enum place_result get_tree_in(void *context, const struct place *place, struct error *err)
{
	const struct tree_request *request = context;
	cleanup(site_free) struct site site;
	site_init(&site, request->bundle, request->kind, place->path);
	cleanup(release) struct held_tree held = NOTHING_HELD;
	if (hold_if_ready(&site, &held)) {
		debug("found the tree %s", site.root);
	} else {
		if (bundle_load_manifest(request->bundle, err) < 0)
			return PLACE_FAILED;
		struct job job = { .site = &site, .held = &held };
		int result = run_job(&job, err);
		free(job.damage);
		if (result < 0)
			return error_is_bundles_fault(err) ? PLACE_FAILED : PLACE_UNFIT;
	}
	*request->tree = (struct cached_tree){
		.root = steal(site.root),
		.lock_fd = steal_fd(&held.lock_fd),
		.cleaner_lock_fd = place_lock_against_cleaners(place),
	};
	return PLACE_DONE;
}

static int choose_kind(struct bundle *bundle, enum tree_trust trust, enum tree_kind *kind,
		       struct error *err)
{
	if (trust == TREE_VERIFIED) {
		*kind = TREE_FOR_SANDBOX;
		/* A tree is found by the id, so a forged one would run another bundle's files. */
		return bundle_check_id(bundle, err);
	}
	struct stat file = { 0 };
	if (geteuid() == 0 && fstat(bundle->fd, &file) < 0)
		return fail_errno(err, cure("check the disk that holds it"), "cannot read it");
	*kind = (file.st_mode & S_IROTH) ? TREE_OPEN_TO_OTHERS : TREE_PRIVATE_TO_USER;
	return 0;
}

int cache_get_tree(struct bundle *bundle, enum tree_trust trust, struct cached_tree *tree,
		   struct error *err)
{
	*tree = (struct cached_tree){ .lock_fd = -1, .cleaner_lock_fd = -1 };
	struct tree_request request = { .bundle = bundle, .tree = tree };
	if (choose_kind(bundle, trust, &request.kind, err) < 0)
		return -1;
	/* The cache's modes must not depend on the caller's umask. */
	mode_t callers_mask = umask(022);
	int result = cache_use_first_place(request.kind == TREE_OPEN_TO_OTHERS, get_tree_in,
					   &request, err);
	umask(callers_mask);
	return result;
}

int cache_list_trees_of(const struct bundle *bundle, struct pool *pool, tree_list *trees,
			struct error *err)
{
	cleanup_vector string_list places = { 0 };
	if (cache_existing_places(pool, &places, err) < 0)
		return -1;
	cleanup_vector tree_list all = { 0 };
	vector_each (place, &places)
		cache_list_trees(*place, pool, &all);
	struct short_text id = text_hex(bundle->trailer.id.bytes, TREE_ID_DIGITS / 2);
	vector_each (tree, &all)
		if (text_after(tree->name, id.text))
			vector_push(trees, *tree);
	return 0;
}

static int examine(const struct site *site, char **damage, struct error *err)
{
	if (bundle_require_payload(site->bundle, err) < 0)
		return -1;
	cleanup(release) struct held_tree held = NOTHING_HELD;
	struct job job = { .site = site, .held = &held, .is_examination = true };
	mode_t callers_mask = umask(022);
	int result = run_job(&job, err);
	umask(callers_mask);
	*damage = job.damage;
	return result < 0 ? -1 : 1;
}

int cache_examine_tree(struct bundle *bundle, const struct tree_info *tree, char **damage,
		       struct error *err)
{
	static const enum tree_kind kinds[] = { TREE_PRIVATE_TO_USER, TREE_OPEN_TO_OTHERS,
						TREE_FOR_SANDBOX };
	*damage = NULL;
	if (!text_equal(path_name(tree->place), CACHE_LAYOUT))
		return 0;
	for (size_t i = 0; i < COUNT(kinds); i++) {
		cleanup(site_free) struct site site;
		site_init(&site, bundle, kinds[i], tree->place);
		if (text_equal(site.root, tree->root))
			return examine(&site, damage, err);
	}
	return 0;
}
