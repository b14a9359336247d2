#include "runtime/cache/place.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* What "/v2/trees/NAME" may add to a cache's path. */
enum { ROOM_FOR_TREE = 64 };

#define SYSTEM_CACHES "/var/cache"

enum place_origin {
	CHOSEN, /* HOLDALL_CACHE */
	PERSONAL, /* under the user's home */
	SYSTEM, /* root's, outside its home */
	PUBLIC, /* in a folder where anyone can plant a name */
};

struct candidate {
	const char *path;
	const char *must_exist; /* what holdall will not create */
	enum place_origin origin;
};
typedef VECTOR(struct candidate) candidate_list;

static void add_candidate(candidate_list *list, enum place_origin origin, const char *must_exist,
			  const char *path)
{
	vector_push(list,
		    (struct candidate){ .path = path, .must_exist = must_exist, .origin = origin });
}

/* Whether some existing folder above `path` has a mode for which `test` holds. */
static bool has_folder_above(const char *path, bool (*test)(mode_t mode))
{
	cleanup_free char *folder = xstrdup(path);
	for (char *slash = strrchr(folder, '/'); slash > folder; slash = strrchr(folder, '/')) {
		*slash = '\0';
		struct stat status;
		if (stat(folder, &status) == 0 && test(status.st_mode))
			return true;
	}
	return false;
}

static bool is_closed_to_others(mode_t mode)
{
	return !(mode & S_IXOTH);
}

static bool is_sticky(mode_t mode)
{
	return mode & S_ISVTX;
}

bool place_is_temporary(const char *place)
{
	return has_folder_above(place, is_sticky);
}

mode_t place_folder_mode(void)
{
	return geteuid() == 0 ? 0711 : 0700;
}

static void list_candidates(bool for_others, struct pool *pool, candidate_list *list)
{
	const char *chosen = getenv("HOLDALL_CACHE");
	if (chosen && *chosen) {
		add_candidate(list, CHOSEN, "/", chosen);
		return;
	}
	const char *xdg = path_in_variable("XDG_CACHE_HOME"), *home = path_in_variable("HOME");
	cleanup_vector candidate_list personal = { 0 }, last_resorts = { 0 };
	if (xdg)
		add_candidate(&personal, PERSONAL, "/", pool_format(pool, "%s/holdall", xdg));
	if (home)
		add_candidate(&personal, PERSONAL, home,
			      pool_format(pool, "%s/.cache/holdall", home));
	vector_each (candidate, &personal) {
		if (for_others && has_folder_above(candidate->path, is_closed_to_others))
			vector_push(&last_resorts, *candidate);
		else
			vector_push(list, *candidate);
	}
	if (last_resorts.count)
		add_candidate(list, SYSTEM, SYSTEM_CACHES, SYSTEM_CACHES "/holdall");

	const char *const folders[] = { path_in_variable("TMPDIR"), "/tmp", "/var/tmp",
					"/dev/shm" };
	unsigned user = geteuid();
	for (size_t i = 0; i < COUNT(folders); i++)
		if (folders[i])
			add_candidate(list, PUBLIC, folders[i],
				      pool_format(pool, "%s/holdall-%u", folders[i], user));
	vector_each (candidate, &last_resorts)
		vector_push(list, *candidate);
}

static int check_owner(const struct stat *status, struct error *err)
{
	if (S_ISLNK(status->st_mode))
		return fail(err, NO_CURE, "it is a symlink, which anyone could have planted");
	if (!S_ISDIR(status->st_mode))
		return fail(err, NO_CURE, "it is not a directory");
	if (status->st_uid != geteuid())
		return fail(err, NO_CURE, "it belongs to another user");
	if ((status->st_mode & S_IWOTH) && !(status->st_mode & S_ISVTX))
		return fail(err, NO_CURE, "it is writable by every user");
	return 0;
}

static int check_name(const char *path, struct error *err)
{
	if (!path_suits_loader(path))
		return fail(err, NO_CURE,
			    "its path contains white space, a colon, a semicolon or a dollar sign, "
			    "which the loader would misread");
	if (strlen(path) + ROOM_FOR_TREE >= TREE_ROOT_SIZE)
		return fail(err, NO_CURE, "its path is too long");
	return 0;
}

/* Under sudo with the caller's HOME, root could create folders there that lock the caller out. */
static bool would_intrude(const char *path)
{
	struct stat status;
	if (stat(path, &status) == 0)
		return status.st_uid != 0;
	cleanup_free char *parent = path_folder(path);
	return !text_equal(parent, path) && would_intrude(parent);
}

static int create_candidate(const struct candidate *candidate, struct error *err)
{
	if (check_name(candidate->path, err) < 0)
		return -1;
	if (candidate->origin == PERSONAL && geteuid() == 0 && would_intrude(candidate->path))
		return fail(err, NO_CURE, "it would be in another user's directory");
	if (access(candidate->must_exist, F_OK) < 0 ||
	    make_folders(candidate->path, place_folder_mode()) < 0)
		return fail_errno(err, NO_CURE, "cannot create it");
	return 0;
}

static int stat_candidate(const struct candidate *candidate, struct stat *status)
{
	return fstatat(AT_FDCWD, candidate->path, status,
		       candidate->origin == PUBLIC ? AT_SYMLINK_NOFOLLOW : 0);
}

/* Gives the real path of a candidate that is fit to be a cache. */
static int open_candidate(const struct candidate *candidate, bool create, char **cache,
			  struct error *err)
{
	struct stat status;
	if (stat_candidate(candidate, &status) < 0) {
		if (create && create_candidate(candidate, err) < 0)
			return -1;
		if (stat_candidate(candidate, &status) < 0)
			return fail_errno(err, NO_CURE, "cannot open it");
	}
	if (check_owner(&status, err) < 0)
		return -1;
	/* An earlier stub made it 0700. A folder that the user chose keeps its mode. */
	if (create && candidate->origin != CHOSEN && status.st_uid == 0 &&
	    is_closed_to_others(status.st_mode))
		chmod(candidate->path, place_folder_mode());

	*cache = realpath(candidate->path, NULL);
	if (!*cache)
		return fail_errno(err, NO_CURE, "cannot open it");
	return check_name(*cache, err);
}

static int make_layout_folder(const char *path, struct error *err)
{
	struct stat status;
	if (lstat(path, &status) == 0)
		return check_owner(&status, err);
	if (make_folders(path, place_folder_mode()) == 0 && lstat(path, &status) == 0)
		return check_owner(&status, err);
	/* The other layout may have filled the disk, and the place's user can evict from it. */
	if (errno == ENOSPC || errno == EDQUOT)
		return 0;
	return fail_errno(err, NO_CURE, "cannot write there");
}

/* On a strictatime mount, every read undoes ACCESS_TIME_AGAINST_CLEANERS. */
static bool needs_cleaner_lock(const struct candidate *candidate, const struct statvfs *mount)
{
	return candidate->origin == PUBLIC &&
	       !(mount->f_flag & (ST_RELATIME | ST_NOATIME | ST_RDONLY));
}

bool place_needs_cleaner_lock(const char *place)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector candidate_list candidates = { 0 };
	list_candidates(geteuid() == 0, &pool, &candidates);
	vector_each (candidate, &candidates) {
		cleanup_free char *cache = realpath(candidate->path, NULL);
		struct statvfs mount;
		if (cache && path_under(place, cache) && statvfs(cache, &mount) == 0)
			return needs_cleaner_lock(candidate, &mount);
	}
	return false;
}

static enum place_result try_candidate(const struct candidate *candidate, place_user *use,
				       void *context, struct error *err)
{
	cleanup_free char *cache = NULL;
	if (open_candidate(candidate, true, &cache, err) < 0)
		return PLACE_UNFIT;
	cleanup_free char *path = path_join(cache, CACHE_LAYOUT);
	if (make_layout_folder(path, err) < 0)
		return PLACE_UNFIT;
	struct statvfs mount = { .f_flag = ST_RELATIME };
	if (statvfs(cache, &mount) == 0 && (mount.f_flag & ST_NOEXEC)) {
		error_set(err, NO_CURE, "its file system is mounted noexec");
		return PLACE_UNFIT;
	}
	const struct place place = { .path = path,
				     .needs_cleaner_lock = needs_cleaner_lock(candidate, &mount) };
	return use(context, &place, err);
}

int place_lock_against_cleaners(const struct place *place)
{
	if (!place->needs_cleaner_lock)
		return -1;
	/* systemd-tmpfiles spares a locked folder and all that lies under it. */
	int fd = open(place->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	flock(fd, LOCK_SH);
	return fd;
}

#define CURE "set HOLDALL_CACHE to a directory that you own, with free space and not mounted noexec"

static int refuse_chosen(const struct candidate *candidate, struct error *err)
{
	error_add_context(err, "cannot use HOLDALL_CACHE=%s", candidate->path);
	return fail_with_cure(err, CURE);
}

int cache_use_first_place(bool for_others, place_user *use, void *context, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector candidate_list candidates = { 0 };
	cleanup_vector string_list refusals = { 0 };
	list_candidates(for_others, &pool, &candidates);
	vector_each (candidate, &candidates) {
		enum place_result result = try_candidate(candidate, use, context, err);
		if (result != PLACE_UNFIT)
			return result == PLACE_DONE ? 0 : -1;
		if (candidate->origin == CHOSEN)
			return refuse_chosen(candidate, err);
		debug("skipping the cache %s: %s", candidate->path, err->message);
		vector_push(&refusals,
			    pool_format(&pool, "%s (%s)", candidate->path, err->message));
	}
	cleanup_free char *all = string_list_join(&refusals, ", ");
	return fail(err, cure(CURE), "found no place to unpack: %s", all);
}

static void list_layouts(const char *cache, struct pool *pool, string_list *places)
{
	const char *const layouts[] = { CACHE_OLD_LAYOUT, CACHE_LAYOUT };
	for (size_t i = 0; i < COUNT(layouts); i++) {
		const char *place = pool_keep(pool, path_join(cache, layouts[i]));
		struct stat status;
		struct error ignored;
		if (lstat(place, &status) == 0 && check_owner(&status, &ignored) == 0)
			string_list_add_once(places, place);
	}
}

void place_list_layouts(const char *place, struct pool *pool, string_list *places)
{
	cleanup_free char *cache = path_folder(place);
	list_layouts(cache, pool, places);
}

int cache_existing_places(struct pool *pool, string_list *places, struct error *err)
{
	cleanup_vector candidate_list candidates = { 0 };
	list_candidates(geteuid() == 0, pool, &candidates);
	vector_each (candidate, &candidates) {
		cleanup_free char *cache = NULL;
		if (open_candidate(candidate, false, &cache, err) == 0)
			list_layouts(cache, pool, places);
		else if (candidate->origin == CHOSEN && err->errnum != ENOENT)
			return refuse_chosen(candidate, err);
	}
	return 0;
}

struct aliasing {
	const char *folder;
	char *alias;
};

static enum place_result make_alias(void *context, const struct place *place, struct error *err)
{
	struct aliasing *aliasing = context;
	cleanup_free char *aliases = path_join(place->path, CACHE_ALIASES);
	cleanup_free char *alias = xformat("%s/%016" PRIx64, aliases,
					   checksum(aliasing->folder, strlen(aliasing->folder)));
	if (make_folders(aliases, place_folder_mode()) < 0 ||
	    replace_link(aliasing->folder, alias) < 0) {
		error_set_errno(err, errno, NO_CURE, "cannot write there");
		return PLACE_UNFIT;
	}
	aliasing->alias = steal(alias);
	return PLACE_DONE;
}

char *cache_alias(const char *folder, struct error *err)
{
	struct aliasing aliasing = { .folder = folder };
	cache_use_first_place(geteuid() == 0, make_alias, &aliasing, err);
	return aliasing.alias;
}
