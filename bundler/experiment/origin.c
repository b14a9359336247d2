#include "bundler/experiment/origin.h"

#include "bundler/source/enter.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/elf/ld_cache.h"

#include <string.h>

static bool has_program(const struct origin *origin, const struct bundle *bundle)
{
	const char *program = bundle->launch.commands.items[0].program;
	cleanup_free char *path = xformat("/%s", program);
	const struct source_path *real = source_real(origin_of(origin, path));
	const struct entry *entry = real ? origin_find_packed(origin, bundle, real) : NULL;
	if (!entry)
		return false;
	vector_each (repair, &bundle->manifest.repairs)
		if (&bundle->manifest.entries.items[repair->entry] == entry)
			return true;
	return entry->size == source_status(real)->size;
}

void origin_open(struct origin *origin, const struct request *request, const struct bundle *bundle)
{
	*origin = (struct origin){ .machine = bundle->launch.machine };
	struct error err;
	if (request->lock && lock_file_read(request->lock, &origin->lock, &err) < 0)
		debug("%s", err.message);
	if (assemble(request, &origin->lock, &origin->assembly, &err) < 0) {
		debug("the bundle's source: %s", err.message);
		source_free(&origin->assembly.source);
		origin->assembly.source = source_new_host();
	}
	origin->source = origin->assembly.source;
	request = &origin->assembly.request;
	if (placement_init(&origin->placement, request, origin->source, &origin->pool, &err) < 0)
		debug("%s", err.message);
	resolver_init(&origin->resolver, origin->source);
	origin->packages = packages_new(origin->source);
	origin->has_program = has_program(origin, bundle);
	source_map(source_at(origin->source, LD_CACHE_PATH), &origin->ld_cache);
}

void origin_close(struct origin *origin)
{
	if (!origin->source)
		return;
	mapping_close(&origin->ld_cache);
	packages_free(&origin->packages);
	resolver_free(&origin->resolver);
	pool_free(&origin->pool);
	assembly_free(&origin->assembly);
	lock_file_free(&origin->lock);
}

const struct source_path *origin_of(const struct origin *origin, const char *tree_path)
{
	const struct path_map *best = NULL;
	vector_each (map, &origin->placement.maps)
		if (path_under(tree_path, map->to) &&
		    (!best || strlen(map->to) >= strlen(best->to)))
			best = map;
	if (!best)
		return source_named_inside(origin->source, *tree_path ? tree_path : "/");
	const char *rest = path_under(tree_path, best->to);
	return *rest ? source_join(best->from, rest + 1) : best->from;
}

const struct source_path *origin_library(const struct origin *origin, const char *name)
{
	struct cursor bytes = { .at = origin->ld_cache.data, .left = origin->ld_cache.size };
	const char *path = ld_cache_find(ld_cache_parse(bytes), origin->machine, name);
	return path ? source_at(origin->source, path) : NULL;
}

const struct entry *origin_find_packed(const struct origin *origin, const struct bundle *bundle,
				       const struct source_path *path)
{
	const struct source_path *real = source_real(path);
	if (!real)
		return NULL;
	return manifest_find(&bundle->manifest, placement_map(&origin->placement, real) + 1);
}
