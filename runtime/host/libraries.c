#include "runtime/host/libraries.h"

#include "runtime/base/files.h"
#include "runtime/base/path.h"
#include "runtime/host/host.h"
#include "runtime/host/ld_cache.h"
#include "runtime/host/needs.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* For hosts with no ld.so.cache, or a stale one. */
#define USUAL_FOLDERS "/usr/local/lib:/usr/lib:/lib"
#define FOLDERS_X86_64 "/usr/lib/x86_64-linux-gnu:/lib/x86_64-linux-gnu:/usr/lib64:/lib64:"
#define FOLDERS_I386 "/usr/lib/i386-linux-gnu:/lib/i386-linux-gnu:/usr/lib32:/lib32:"

struct search {
	const struct launch *launch;
	const char *root;
	uint32_t machine;
	struct ld_cache cache;
	struct pool pool;
	string_list linked;
};

/* A library that was found, and what it needs. */
struct found {
	const char *path;
	struct mapping file;
	struct library_needs needs;
};

static void found_free(struct found *found)
{
	mapping_close(&found->file);
	free(found->needs.names.items);
	*found = (struct found){ 0 };
}

static bool try_path(const struct search *search, const char *path, struct found *found)
{
	if (path && mapping_open(path, &found->file) == 0 &&
	    library_needs_parse((struct cursor){ .at = found->file.data, .left = found->file.size },
				search->machine, &found->needs)) {
		found->path = path;
		return true;
	}
	found_free(found);
	return false;
}

static bool try_folders(struct search *search, const char *list, const char *origin,
			const char *name, struct found *found)
{
	cleanup_vector string_list folders = { 0 };
	if (list && *list)
		pool_split(&search->pool, list, ":;", &folders);
	vector_each (folder, &folders) {
		const char *rest =
			text_after(*folder, "$ORIGIN") ?: text_after(*folder, "${ORIGIN}");
		const char *path = pool_format(&search->pool, "%s%s/%s", rest ? origin : "",
					       rest		?:
						       **folder ? *folder :
								  ".",
					       name);
		if (try_path(search, path, found))
			return true;
	}
	return false;
}

static bool find_on_host(struct search *search, const char *name, const struct found *requester,
			 struct found *found)
{
	cleanup_free char *origin = path_folder(requester ? requester->path : "");
	const char *usual = search->machine == EM_386 ? FOLDERS_I386 USUAL_FOLDERS :
							FOLDERS_X86_64 USUAL_FOLDERS;
	return (requester &&
		try_folders(search, requester->needs.search_path, origin, name, found)) ||
	       try_path(search, ld_cache_find(search->cache, search->machine, name), found) ||
	       try_folders(search, usual, "", name, found);
}

static int update_link(struct search *search, const char *name, const char *target,
		       struct error *err)
{
	const char *folder_name =
		pool_format(&search->pool, "%s/%s", host_key().text, machine_name(search->machine));
	cleanup_free char *folder = host_folder_create(search->root, folder_name);
	cleanup_free char *link = folder ? path_join(folder, name) : NULL;
	if (!link || (target && replace_link(target, link) < 0))
		return fail(err, "cannot record where the host keeps %s: %m; make %s writable",
			    name, search->root);
	if (!target)
		unlink(link);
	return 0;
}

static int link_library(struct search *search, const char *name, const struct found *requester,
			bool needed, struct error *err)
{
	if (strchr(name, '/') ||
	    (requester && string_list_has(&search->launch->own_libraries, name)) ||
	    !string_list_add_once(&search->linked, pool_copy(&search->pool, name)))
		return 0;

	/* The loader sees the caller's path by itself, so the links never depend on it. */
	cleanup(found_free) struct found found = { 0 };
	if (!try_folders(search, getenv("LD_LIBRARY_PATH"), "", name, &found)) {
		find_on_host(search, name, requester, &found);
		if (search->root && update_link(search, name, found.path, err) < 0)
			return -1;
	}
	debug("host library %s: %s", name, found.path ?: "not found");
	if (!found.path && needed)
		return fail(err,
			    "%s must come from this host, which has none for %s; install it, "
			    "or add its folder to LD_LIBRARY_PATH",
			    name, machine_name(search->machine));
	/* The loader has more ways to find what a host library needs, and reports it if it fails.
	 */
	vector_each (next, &found.needs.names)
		if (link_library(search, *next, &found, false, err) < 0)
			return -1;
	return 0;
}

int host_libraries_link(const struct launch *launch, const char *root, struct error *err)
{
	if (launch->host_libraries.count == 0)
		return 0;
	cleanup(mapping_close) struct mapping cache = { 0 };
	mapping_open(LD_CACHE_PATH, &cache);
	struct search search = { .launch = launch, .root = root };
	search.cache = ld_cache_parse((struct cursor){ .at = cache.data, .left = cache.size });

	int result = 0;
	vector_each (library, &launch->host_libraries) {
		if (library->needed_at_start || library->machine != search.machine)
			search.linked.count = 0;
		search.machine = library->machine;
		result = link_library(&search, library->name, NULL, library->needed_at_start, err);
		if (result < 0)
			break;
	}
	free(search.linked.items);
	pool_free(&search.pool);
	return result;
}
