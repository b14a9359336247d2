#include "runtime/start/preloads.h"

#include "common/base/hash.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"
#include "runtime/gpu/needs.h"
#include "runtime/state/host.h"
#include "runtime/state/host_key.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Launchers of overlays say /usr/$LIB/libx.so, to serve programs of both word sizes. */
static const struct library *open_with_lib_token(struct finder *finder, const char *path,
						 const char *token, const char *rest)
{
	cleanup_free char *multiarch = xformat("lib/%s-linux-gnu", machine_name(finder->machine));
	const char *const values[] = { multiarch, "lib64", "lib32", "lib" };
	for (size_t i = 0; i < COUNT(values); i++) {
		const char *expanded = pool_format(&finder->pool, "%.*s%s%s", (int)(token - path),
						   path, values[i], rest);
		finder_watch(finder, expanded);
		const struct library *library = finder_open(finder, expanded);
		if (library)
			return library;
	}
	return NULL;
}

static const struct library *open_by_path(struct finder *finder, const char *path)
{
	static const char *const tokens[] = { "$LIB", "${LIB}" };
	for (size_t i = 0; i < COUNT(tokens); i++) {
		const char *token = strstr(path, tokens[i]);
		if (token)
			return open_with_lib_token(finder, path, token, token + strlen(tokens[i]));
	}
	finder_watch(finder, path);
	return finder_open(finder, path);
}

static int list_needs(struct driver_needs *needs, const char *preload, struct error *err)
{
	if (!strchr(preload, '/'))
		return driver_needs_offer(needs, preload, NULL, err);
	const struct library *library = open_by_path(needs->finder, preload);
	return library ? driver_needs_meet(needs, library, err) : 0;
}

static char *folder_name(const struct launch *launch)
{
	return xformat("%s/" HOST_PRELOADS "%s", host_key().text, machine_name(launch->machine));
}

/* Sets the stamp's result to the name of the set. */
static int build_set(const struct launch *launch, const char *root, const char *preload,
		     const char *folder, struct stamp *stamp, struct error *err)
{
	cleanup(finder_free) struct finder finder;
	finder_init(&finder, launch->machine, stamp);
	cleanup(driver_needs_free) struct driver_needs needs = {
		.launch = launch, .root = root, .finder = &finder, .shares_no_links = true
	};
	if (list_needs(&needs, preload, err) < 0)
		return -1;
	vector_each (item, &needs.overrides)
		debug("for the preload %s: %s", preload, item->library->path);

	cleanup_free char *name = folder_name(launch);
	free(host_folder_create(root, name));
	char *set = overrides_build(folder, &needs.overrides);
	if (!set)
		return fail_errno(err, cure("free some space, or set HOLDALL_CACHE"),
				  "cannot write to %s", folder);
	stamp->result = pool_keep(&stamp->pool, set);
	if (*set)
		stamp_watch(stamp, pool_format(&stamp->pool, "%s/%s", folder, set));
	return 0;
}

static int prepare_one(const struct launch *launch, const char *root, const char *preload,
		       struct error *err)
{
	char key[HOST_KEY_SIZE];
	preload_key_make(key, preload);
	cleanup_free char *name = folder_name(launch);
	cleanup_free char *folder = xformat("%s/" TREE_HOSTS "/%s", root, name);
	cleanup_free char *link = path_join(folder, key);
	const char *search_path = getenv("LD_LIBRARY_PATH") ?: "";
	cleanup_free char *stamp_file =
		xformat("%s.%" PRIx64, link, checksum(search_path, strlen(search_path)));

	cleanup(stamp_free) struct stamp stamp = { 0 };
	if (!stamp_load(&stamp, stamp_file)) {
		if (build_set(launch, root, preload, folder, &stamp, err) < 0)
			return -1;
		stamp_save(&stamp, stamp_file);
	}
	if (!*stamp.result) {
		unlink(link);
		return 0;
	}
	if (replace_link(stamp.result, link) < 0)
		return fail_errno(err, cure("set HOLDALL_CACHE to a writable directory"),
				  "cannot write %s", link);
	return 0;
}

void preloads_prepare(const struct launch *launch, const char *root)
{
	const char *list = getenv("LD_PRELOAD");
	/* A static program has no libraries, and loads none. */
	if (!list || launch->own_libraries.count == 0)
		return;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list preloads = { 0 };
	pool_split(&pool, list, ": ", &preloads);
	vector_each (preload, &preloads) {
		struct error err;
		if (**preload && prepare_one(launch, root, *preload, &err) < 0) {
			error_add_context(&err, "the preloaded library %s", *preload);
			warn_of_error("preload", &err);
		}
	}
}
