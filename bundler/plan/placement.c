#include "bundler/plan/placement.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"

#include <fnmatch.h>
#include <string.h>

static const char *make_pattern(struct source *source, struct pool *pool, const char *glob)
{
	if (!text_after(glob, "./") && !text_after(glob, "../") && glob[0] != '/')
		return pool_format(pool, "*/%.*s", (int)strlen(glob) - text_ends_with(glob, "/"),
				   glob);
	/* A pattern under /lib has to match what is really under /usr/lib. */
	const char *path = source_user_path(source, glob) ?: glob;
	return source_real_place(source, path) ?: pool_keep(pool, path_normal(path));
}

int placement_init(struct placement *placement, const struct request *request,
		   struct source *source, struct pool *pool, struct error *err)
{
	*placement = (struct placement){ .pool = pool };
	pool_adopt(pool, &placement->maps);
	pool_adopt(pool, &placement->exclusions);
	/* An extracted tree's launcher has this name, and removable disks are mounted under it. */
	vector_push(&placement->maps, (struct path_map){ "/" TREE_LAUNCHER, "/." TREE_LAUNCHER });
	if (source->root) {
		vector_push(&placement->maps, (struct path_map){ SOURCE_HOST, "/" });
		vector_push(&placement->maps,
			    (struct path_map){ SOURCE_HOST "/" TREE_LAUNCHER, "/." TREE_LAUNCHER });
	}

	vector_each (map, &request->maps) {
		const char *equals = strrchr(*map, '=');
		cleanup_free char *given = xstrndup(*map, (size_t)(equals - *map));
		const char *path = source_user_path(source, given);
		const char *from = path ? source_real_path(source, path) : NULL;
		if (!from)
			return error_set_errno(err, errno, cure("check the path"), "--map %s: %s",
					       *map, given),
			       request_blame(request, *map, err);
		vector_push(&placement->maps,
			    (struct path_map){ from, pool_keep(pool, path_normal(equals + 1)) });
	}
	vector_each (glob, &request->exclusions)
		vector_push(&placement->exclusions, make_pattern(source, pool, *glob));
	return 0;
}

const char *placement_map(const struct placement *placement, const char *path)
{
	const struct path_map *best = NULL;
	vector_each (map, &placement->maps)
		if (path_under(path, map->from) &&
		    (!best || strlen(map->from) >= strlen(best->from)))
			best = map;
	return best ? pool_keep(placement->pool,
				path_join(best->to, path_under(path, best->from))) :
		      path;
}

const char *placement_exclusion(const struct placement *placement, const char *path)
{
	if (placement->exclusions.count == 0)
		return NULL;
	/* Under a map only the tree's name counts for a relative pattern: "tests" must not match
	 * because of where the checkout lies. */
	const char *mapped = placement_map(placement, path);
	vector_each (pattern, &placement->exclusions)
		if (fnmatch(*pattern, mapped, FNM_LEADING_DIR) == 0 ||
		    (**pattern == '/' && fnmatch(*pattern, path, FNM_LEADING_DIR) == 0))
			return *pattern;
	return NULL;
}
