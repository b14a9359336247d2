#include "runtime/libraries/finder.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/launch.h"
#include "common/system/driver_names.h"
#include "common/system/machines.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* For hosts with no ld.so.cache, or a stale one: WSL, containers, NixOS, and then the
 * distributions. "%1$s" is the machine's name. A library for another machine is passed over. */
#define SYSTEM_FOLDERS                                                                     \
	"/usr/lib/wsl/lib:/usr/local/nvidia/lib64:/usr/local/nvidia/lib:"                  \
	"/run/opengl-driver/lib:/run/opengl-driver-32/lib:/.singularity.d/libs:"           \
	"/usr/lib/%1$s-linux-gnu:/lib/%1$s-linux-gnu:/usr/lib64:/lib64:/usr/lib32:/lib32:" \
	"/usr/local/lib:/usr/lib:/lib:/usr/lib/%1$s-linux-gnu/nvidia/current:"             \
	"/usr/lib/%1$s-linux-gnu/nvidia:/usr/lib/%1$s-linux-gnu/tegra:/usr/lib64/nvidia"

void finder_watch(const struct finder *finder, const char *path)
{
	if (finder->stamp)
		stamp_watch(finder->stamp, path);
}

void finder_init(struct finder *finder, uint32_t machine, struct stamp *stamp)
{
	*finder = (struct finder){ .machine = machine, .stamp = stamp };
	finder_watch(finder, LD_CACHE_PATH);
	mapping_open(LD_CACHE_PATH, &finder->cache_file);
	finder->cache = ld_cache_parse(
		(struct cursor){ .at = finder->cache_file.data, .left = finder->cache_file.size });
	const char *callers = getenv("LD_LIBRARY_PATH");
	if (callers && *callers)
		pool_split(&finder->pool, callers, ":;", &finder->callers_folders);
	pool_split(&finder->pool, pool_format(&finder->pool, SYSTEM_FOLDERS, machine_name(machine)),
		   ":", &finder->system_folders);
}

void finder_free(struct finder *finder)
{
	vector_each (library, &finder->opened) {
		mapping_close(&(*library)->file);
		dynamic_free(&(*library)->dynamic);
	}
	free(finder->opened.items);
	free(finder->callers_folders.items);
	free(finder->system_folders.items);
	mapping_close(&finder->cache_file);
	pool_free(&finder->pool);
}

struct library *finder_open(struct finder *finder, const char *path)
{
	vector_each (known, &finder->opened)
		if (text_equal((*known)->path, path))
			return *known;
	struct library *library = pool_new(&finder->pool, struct library);
	if (mapping_open(path, &library->file) < 0)
		return NULL;
	cleanup_free char *real = driver_kind_of(path) ? realpath(path, NULL) : NULL;
	if (is_link_stub(path) || (real && is_link_stub(real)) ||
	    !dynamic_parse((struct cursor){ .at = library->file.data, .left = library->file.size },
			   finder->machine, &library->dynamic)) {
		mapping_close(&library->file);
		return NULL;
	}
	library->path = pool_copy(&finder->pool, path);
	vector_push(&finder->opened, library);
	return library;
}

static char *expand_folder(const char *given, const char *origin)
{
	const char *rest = after_origin(given);
	if (rest)
		return xformat("%s%s", origin, rest);
	return xstrdup(*given ? given : ".");
}

static struct library *try_folders(struct finder *finder, const string_list *folders,
				   const char *origin, const char *name)
{
	vector_each (given, folders) {
		cleanup_free char *folder = expand_folder(*given, origin);
		cleanup_free char *path = path_join(folder, name);
		finder_watch(finder, folder);
		struct library *library = finder_open(finder, path);
		if (library)
			return library;
	}
	return NULL;
}

static struct library *try_requesters_folders(struct finder *finder, const char *name,
					      const struct library *requester)
{
	if (!requester || !requester->dynamic.search_path)
		return NULL;
	cleanup_vector string_list folders = { 0 };
	pool_split(&finder->pool, requester->dynamic.search_path, ":", &folders);
	cleanup_free char *origin = path_folder(requester->path);
	struct library *library = try_folders(finder, &folders, origin, name);
	if (library && requester->depends_on_caller)
		library->depends_on_caller = true;
	return library;
}

const struct library *finder_find(struct finder *finder, const char *name,
				  const struct library *requester)
{
	struct library *library = try_folders(finder, &finder->callers_folders, "", name);
	if (library) {
		library->is_callers = true;
		library->depends_on_caller = true;
		return library;
	}
	library = try_requesters_folders(finder, name, requester);
	struct ld_cache cache = finder->cache;
	for (const char *path;
	     !library && (path = ld_cache_next_path(&cache, finder->machine, name));)
		library = finder_open(finder, path);
	return library ?: try_folders(finder, &finder->system_folders, "", name);
}

void finder_list_names(struct finder *finder, bool (*is_wanted)(const char *name),
		       string_list *names)
{
	cleanup_vector string_list all = { 0 }, listed = { 0 };
	struct ld_cache cache = finder->cache;
	for (struct ld_cache_entry entry; ld_cache_next(&cache, finder->machine, &entry);)
		vector_push(&all, entry.name);
	const string_list *lists[] = { &finder->callers_folders, &finder->system_folders };
	for (size_t i = 0; i < COUNT(lists); i++)
		vector_each (folder, lists[i]) {
			finder_watch(finder, *folder);
			char *real = realpath(*folder, NULL);
			if (real && string_list_add_once(&listed, pool_keep(&finder->pool, real)))
				list_folder(real, &finder->pool, &all);
		}
	vector_each (name, &all)
		if (is_wanted(*name))
			string_list_add_once(names, *name);
}

bool library_lacks_version(const struct library *library, const char *name,
			   const struct library *user)
{
	vector_each (need, &user->dynamic.needed_versions)
		if (text_equal(need->library, name) &&
		    !string_list_has(&library->dynamic.versions, need->version))
			return true;
	return false;
}

/* That shows in the first pages, which hold the build id and the hashes of the symbols. */
bool library_is_same_build(const struct library *a, const struct library *b)
{
	return a->file.size == b->file.size &&
	       memcmp(a->file.data, b->file.data, MIN(a->file.size, 16384)) == 0;
}
