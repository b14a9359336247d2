#include "bundler/gather/placement.h"

#include "common/base/path.h"
#include "common/format/layout.h"

#include <string.h>

static int add_map(struct placement *placement, const struct source *source, const char *map,
		   struct error *err)
{
	const char *equals = strrchr(map, '=');
	cleanup_free char *given = xstrndup(map, (size_t)(equals - map));
	const struct source_path *from = source_real(source_given(source, given));
	if (!from)
		return fail_errno(err, cure("check the path"), "--map %s: %s", map, given);
	vector_push(&placement->maps,
		    (struct path_map){ .from = from,
				       .to = pool_keep(placement->pool, path_normal(equals + 1)) });
	return 0;
}

int placement_init(struct placement *placement, const struct request *request,
		   const struct source *source, struct pool *pool, struct error *err)
{
	*placement = (struct placement){ .pool = pool };
	pool_adopt(pool, &placement->maps);
	/* An extracted tree's launcher has this name, and removable disks are mounted under it. */
	const char *launcher = "/" TREE_LAUNCHER, *instead = "/." TREE_LAUNCHER;
	vector_push(&placement->maps,
		    (struct path_map){ .from = source_at(source, launcher), .to = instead });
	vector_push(&placement->maps,
		    (struct path_map){ .from = source_at_hand(source, launcher), .to = instead });

	vector_each (map, &request->maps)
		if (add_map(placement, source, *map, err) < 0)
			return request_blame(request, *map, err);
	return 0;
}

const char *placement_map(const struct placement *placement, const struct source_path *place)
{
	/* The innermost map wins, and of two for one folder the later. */
	const struct path_map *best = NULL;
	vector_each (map, &placement->maps)
		if (source_under(place, map->from) &&
		    (!best || source_under(map->from, best->from)))
			best = map;
	if (!best)
		return place->text;
	return pool_keep(placement->pool, path_join(best->to, source_under(place, best->from)));
}
