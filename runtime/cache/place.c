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
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* What "/v1/trees/NAME" may add to a cache's path. */
enum { ROOM_FOR_TREE = 64 };

enum origin {
	CHOSEN, /* HOLDALL_CACHE */
	PERSONAL, /* under the user's home */
	PUBLIC, /* in a folder where anyone can plant a name */
};

struct candidate {
	const char *path;
	const char *must_exist; /* what holdall will not create */
	enum origin origin;
};
typedef VECTOR(struct candidate) candidate_list;

static const char *absolute_variable(const char *name)
{
	const char *value = getenv(name);
	return value && value[0] == '/' ? value : NULL;
}

static void list_candidates(struct pool *pool, candidate_list *list)
{
	const char *chosen = getenv("HOLDALL_CACHE");
	if (chosen && *chosen) {
		vector_push(list, (struct candidate){ chosen, "/", CHOSEN });
		return;
	}
	const char *xdg = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
	if (xdg)
		vector_push(list, (struct candidate){ pool_format(pool, "%s/holdall", xdg), "/",
						      PERSONAL });
	if (home)
		vector_push(list, (struct candidate){ pool_format(pool, "%s/.cache/holdall", home),
						      home, PERSONAL });

	const char *const folders[] = { absolute_variable("TMPDIR"), "/tmp", "/var/tmp",
					"/dev/shm" };
	unsigned user = geteuid();
	for (size_t i = 0; i < COUNT(folders); i++)
		if (folders[i])
			vector_push(list, (struct candidate){ pool_format(pool, "%s/holdall-%u",
									  folders[i], user),
							      folders[i], PUBLIC });
}

static int check_owner(const struct stat *status, struct error *err)
{
	if (S_ISLNK(status->st_mode))
		return fail(err, NO_CURE, "it is a link, which anyone could have planted");
	if (!S_ISDIR(status->st_mode))
		return fail(err, NO_CURE, "it is not a folder");
	if (status->st_uid != geteuid())
		return fail(err, NO_CURE, "it belongs to another user");
	if ((status->st_mode & S_IWOTH) && !(status->st_mode & S_ISVTX))
		return fail(err, NO_CURE, "any user may change it");
	return 0;
}

static int check_name(const char *path, struct error *err)
{
	if (!path_suits_loader(path))
		return fail(err, NO_CURE,
			    "its path holds white space, a colon, a semicolon or a dollar sign, "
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
		return fail(err, NO_CURE, "it would lie in another user's folder");
	if (access(candidate->must_exist, F_OK) < 0 || make_folders(candidate->path, 0700) < 0)
		return fail_errno(err, NO_CURE, "cannot create it");
	return 0;
}

static int stat_candidate(const struct candidate *candidate, struct stat *status)
{
	return fstatat(AT_FDCWD, candidate->path, status,
		       candidate->origin == PUBLIC ? AT_SYMLINK_NOFOLLOW : 0);
}

/* Gives the candidate's layout folder, or null if it is unfit. */
static char *open_candidate(const struct candidate *candidate, bool create, struct error *err)
{
	struct stat status;
	if (stat_candidate(candidate, &status) < 0) {
		if (create && create_candidate(candidate, err) < 0)
			return NULL;
		if (stat_candidate(candidate, &status) < 0)
			return error_set_errno(err, errno, NO_CURE, "cannot open it"), NULL;
	}

	if (check_owner(&status, err) < 0)
		return NULL;
	cleanup_free char *real = realpath(candidate->path, NULL);
	if (!real)
		return error_set_errno(err, errno, NO_CURE, "cannot open it"), NULL;

	if (check_name(real, err) < 0)
		return NULL;

	cleanup_free char *place = path_join(real, CACHE_LAYOUT);
	if (lstat(place, &status) < 0 &&
	    ((create && make_folders(place, 0700) < 0) || lstat(place, &status) < 0))
		return error_set_errno(err, errno, NO_CURE, "cannot write there"), NULL;

	return check_owner(&status, err) < 0 ? NULL : steal(place);
}

static enum place_result try_candidate(const struct candidate *candidate, place_user *use,
				       void *context, struct error *err)
{
	cleanup_free char *place = open_candidate(candidate, true, err);
	if (!place)
		return PLACE_UNFIT;
	struct statvfs mount;
	if (statvfs(place, &mount) == 0 && (mount.f_flag & ST_NOEXEC)) {
		error_set(err, NO_CURE, "its file system is mounted noexec");
		return PLACE_UNFIT;
	}
	return use(context, place, err);
}

#define CURE "set HOLDALL_CACHE to a folder of your own that has space and allows programs"

int cache_use_first_place(place_user *use, void *context, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector candidate_list candidates = { 0 };
	cleanup_vector string_list refusals = { 0 };
	list_candidates(&pool, &candidates);
	vector_each (candidate, &candidates) {
		enum place_result result = try_candidate(candidate, use, context, err);
		if (result != PLACE_UNFIT)
			return result == PLACE_DONE ? 0 : -1;
		if (candidate->origin == CHOSEN) {
			error_add_context(err, "cannot use HOLDALL_CACHE=%s", candidate->path);
			return fail_with_cure(err, CURE);
		}
		debug("skipping the cache %s: %s", candidate->path, err->message);
		vector_push(&refusals,
			    pool_format(&pool, "%s (%s)", candidate->path, err->message));
	}
	cleanup_free char *all = string_list_join(&refusals, ", ");
	return fail(err, cure(CURE), "found no place to unpack: %s", all);
}

int cache_existing_places(struct pool *pool, string_list *places, struct error *err)
{
	cleanup_vector candidate_list candidates = { 0 };
	list_candidates(pool, &candidates);
	vector_each (candidate, &candidates) {
		char *place = open_candidate(candidate, false, err);
		if (place)
			string_list_add_once(places, pool_keep(pool, place));
		else if (candidate->origin == CHOSEN && err->errnum != ENOENT)
			return error_add_context(err, "cannot use HOLDALL_CACHE=%s",
						 candidate->path),
			       fail_with_cure(err, CURE);
	}
	return 0;
}

struct aliasing {
	const char *folder;
	char *alias;
};

static enum place_result make_alias(void *context, const char *place, struct error *err)
{
	struct aliasing *aliasing = context;
	cleanup_free char *aliases = path_join(place, CACHE_ALIASES);
	cleanup_free char *alias = xformat("%s/%016" PRIx64, aliases,
					   checksum(aliasing->folder, strlen(aliasing->folder)));
	if (make_folders(aliases, 0700) < 0 || replace_link(aliasing->folder, alias) < 0) {
		error_set_errno(err, errno, NO_CURE, "cannot write there");
		return PLACE_UNFIT;
	}
	aliasing->alias = steal(alias);
	return PLACE_DONE;
}

char *cache_alias(const char *folder, struct error *err)
{
	struct aliasing aliasing = { .folder = folder };
	cache_use_first_place(make_alias, &aliasing, err);
	return aliasing.alias;
}
