#include "runtime/gpu/needs.h"

#include "common/base/log.h"
#include "common/base/path.h"
#include "common/format/layout.h"
#include "common/system/driver_names.h"
#include "runtime/gpu/named_libraries.h"
#include "runtime/libraries/host_libraries.h"

#include <stdlib.h>
#include <string.h>

static bool is_loader(const char *name)
{
	return text_after(name, "ld-linux");
}

const struct library *driver_needs_open_own(const struct driver_needs *needs, const char *name)
{
	const struct own_library *own = launch_find_own_library(needs->launch, name);
	if (!own)
		return NULL;
	cleanup_free char *path = path_join(needs->root, own->path);
	return finder_open(needs->finder, path);
}

/* For libraries that grow without symbol versions, such as libwayland and libdrm. */
static bool lacks_symbol(const struct library *own, const struct library *hosts,
			 const struct library *user)
{
	if (library_is_same_build(own, hosts))
		return false;
	cleanup_vector string_list imports = { 0 };
	dynamic_list_imports(&user->dynamic, &imports);
	vector_each (symbol, &imports)
		if (dynamic_defines(&hosts->dynamic, *symbol) &&
		    !dynamic_defines(&own->dynamic, *symbol))
			return true;
	return false;
}

/* File names cannot rank libgcc_s or glibc, but the versions that they define can. */
static bool has_all_versions_of(const struct library *hosts, const struct library *own)
{
	vector_each (version, &own->dynamic.versions)
		if (!string_list_has(&hosts->dynamic.versions, *version))
			return false;
	return true;
}

/* Uses the host's glibc and its loader in place of the bundle's, if the host's is no older. */
static void take_glibc(struct driver_needs *needs, const struct library *user)
{
	struct finder *finder = needs->finder;
	const struct library *own = driver_needs_open_own(needs, "libc.so.6"),
			     *libc = finder_find(finder, "libc.so.6", user);
	if (!own || !libc || !has_all_versions_of(libc, own))
		return;
	cleanup_free char *folder = path_folder(libc->path);
	const struct library *loader = NULL;
	vector_each (name, &libc->dynamic.needs) {
		if (!is_loader(*name))
			continue;
		loader = finder_open(finder, pool_keep(&finder->pool, path_join(folder, *name)));
		if (!loader)
			loader = finder_find(finder, *name, libc);
	}
	if (!loader)
		return;
	debug("%s requires a newer glibc: using the one in %s", user->path, folder);
	vector_push(&needs->overrides, (struct override){ .name = OVERRIDES_LOADER,
							  .library = loader,
							  .is_copied = true });
	for (const char *const *name = glibc_parts; *name; name++) {
		const struct library *part =
			finder_open(finder, pool_keep(&finder->pool, path_join(folder, *name)));
		const struct own_library *packed = launch_find_own_library(needs->launch, *name);
		if (part)
			vector_push(
				&needs->overrides,
				(struct override){ .name = *name,
						   .library = part,
						   .is_preloaded = packed && packed->found_by_rpath,
						   .is_copied = true });
	}
}

static int follow(struct driver_needs *needs, const struct library *library, struct error *err);

/* For a library that the bundle does not have. */
static int add_missing(struct driver_needs *needs, const char *name, const struct library *hosts,
		       struct error *err)
{
	vector_push(&needs->settled, name);
	const struct override item = { .name = name,
				       .library = hosts,
				       .is_last = needs->shares_no_links };
	/* Starts with other variables share the links, and may want another file there. */
	if (needs->shares_no_links || (hosts->depends_on_caller && !hosts->is_callers))
		vector_push(&needs->overrides, item);
	else if (host_library_link(needs->root, needs->finder->machine, name, hosts, err) < 0)
		return -1;
	return follow(needs, hosts, err);
}

static int meet_need(struct driver_needs *needs, const char *name, const struct library *user,
		     struct error *err)
{
	if (strchr(name, '/') || overrides_have(&needs->overrides, name) ||
	    string_list_has(&needs->settled, name))
		return 0;
	const struct library *own = driver_needs_open_own(needs, name);
	if (is_loader(name) || path_matches_any(name, glibc_parts)) {
		/* The bundle's loader is there under any name. */
		bool is_unmet = own ? library_lacks_version(own, name, user) : !is_loader(name);
		if (is_unmet && !needs->replaces_nothing &&
		    !overrides_have(&needs->overrides, OVERRIDES_LOADER))
			take_glibc(needs, user);
		return 0;
	}
	const struct library *hosts = finder_find(needs->finder, name, user);
	if (!hosts)
		return 0;
	if (!own)
		return add_missing(needs, name, hosts, err);
	if (needs->replaces_nothing || !has_all_versions_of(hosts, own) ||
	    !(library_lacks_version(own, name, user) || lacks_symbol(own, hosts, user)))
		return 0;
	debug("%s requires a newer %s: using %s", user->path, name, hosts->path);
	const struct own_library *packed = launch_find_own_library(needs->launch, name);
	vector_push(&needs->overrides, (struct override){ .name = name,
							  .library = hosts,
							  .is_preloaded = packed->found_by_rpath });
	return follow(needs, hosts, err);
}

/* Several names may lead to one large file, as in Mesa's folder of drivers. */
static void add_opener(struct driver_needs *needs, const struct library *library)
{
	vector_each (known, &needs->openers)
		if (library_is_same_build(*known, library))
			return;
	vector_push(&needs->openers, library);
}

static int follow(struct driver_needs *needs, const struct library *library, struct error *err)
{
	if (!string_list_add_once(&needs->followed, library->path))
		return 0;
	stamp_watch(needs->finder->stamp, library->path);
	stamp_use(needs->finder->stamp, library->path);
	if (driver_kind_of(library->path))
		add_opener(needs, library);
	vector_each (name, &library->dynamic.needs)
		if (meet_need(needs, *name, library, err) < 0)
			return -1;
	return 0;
}

int driver_needs_meet(struct driver_needs *needs, const struct library *driver, struct error *err)
{
	add_opener(needs, driver);
	return follow(needs, driver, err);
}

int driver_needs_offer(struct driver_needs *needs, const char *name, const struct library *opener,
		       struct error *err)
{
	if (launch_find_own_library(needs->launch, name) || is_loader(name) ||
	    path_matches_any(name, glibc_parts) || string_list_has(&needs->settled, name) ||
	    overrides_have(&needs->overrides, name))
		return 0;
	const struct library *hosts = finder_find(needs->finder, name, opener);
	if (!hosts)
		return 0;
	add_opener(needs, hosts);
	return add_missing(needs, name, hosts, err);
}

static int offer_named_by(struct driver_needs *needs, const struct library *opener,
			  struct error *err)
{
	cleanup_vector string_list names = { 0 };
	library_list_named(opener, &names);
	vector_each (name, &names)
		if (!is_nvidia_driver(*name) && driver_needs_offer(needs, *name, opener, err) < 0)
			return -1;
	return 0;
}

int driver_needs_offer_named(struct driver_needs *needs, struct error *err)
{
	/* The list grows meanwhile. */
	for (size_t i = 0; i < needs->openers.count; i++)
		if (!is_nvidia_driver(path_name(needs->openers.items[i]->path)) &&
		    offer_named_by(needs, needs->openers.items[i], err) < 0)
			return -1;
	/* NVIDIA's driver is built for old systems, and does without what it cannot load. */
	needs->replaces_nothing = true;
	int result = 0;
	for (size_t i = 0; result == 0 && i < needs->openers.count; i++)
		if (is_nvidia_driver(path_name(needs->openers.items[i]->path)))
			result = offer_named_by(needs, needs->openers.items[i], err);
	needs->replaces_nothing = false;
	return result;
}

void driver_needs_free(struct driver_needs *needs)
{
	free(needs->followed.items);
	free(needs->openers.items);
	free(needs->settled.items);
	free(needs->overrides.items);
}
