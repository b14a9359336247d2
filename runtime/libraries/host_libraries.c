#include "runtime/libraries/host_libraries.h"

#include "common/base/log.h"
#include "common/base/path.h"
#include "common/system/driver_names.h"
#include "common/system/machines.h"
#include "runtime/state/host.h"

#include <string.h>
#include <unistd.h>

char *host_library_path(const char *root, uint32_t machine, const char *name)
{
	cleanup_free char *folder_name = path_join(host_key().text, machine_name(machine));
	cleanup_free char *folder = host_folder_create(root, folder_name);
	return folder ? path_join(folder, name) : NULL;
}

int host_library_link(const char *root, uint32_t machine, const char *name,
		      const struct library *library, struct error *err)
{
	/* The loader sees the caller's path by itself, so the links never depend on it. */
	if (library && library->is_callers)
		return 0;
	cleanup_free char *link = host_library_path(root, machine, name);
	if (!library) {
		if (link)
			unlink(link);
		return 0;
	}
	if (!link || replace_link(library->path, link) < 0)
		return fail_errno(err, cure("make %s writable", root),
				  "cannot record the host's path of %s", name);
	return 0;
}

struct linking {
	const struct launch *launch;
	const char *root;
	struct stamp *stamp;
	struct finder finder;
	string_list linked;
};

static int link_library(struct linking *linking, const char *name, const struct library *requester,
			bool needed, struct error *err)
{
	uint32_t machine = linking->finder.machine;
	if (strchr(name, '/') || (requester && launch_find_own_library(linking->launch, name)))
		return 0;
	bool is_new = string_list_add_once(&linking->linked, name);
	if (!is_new && !needed)
		return 0;
	const struct library *library = finder_find(&linking->finder, name, requester);
	debug("host library %s: %s", name, library ? library->path : "not found");
	if (linking->root && host_library_link(linking->root, machine, name, library, err) < 0)
		return -1;
	if (!library && needed)
		return fail(err, cure("install it, or add its directory to LD_LIBRARY_PATH"),
			    "%s must come from this host, which has none for %s", name,
			    machine_name(machine));
	if (!library)
		return 0;
	if (linking->stamp)
		stamp_use(linking->stamp, library->path);
	/* A missing one is left to the loader, which has more places to look and reports it. */
	vector_each (next, &library->dynamic.needs)
		if (link_library(linking, *next, library, false, err) < 0)
			return -1;
	return 0;
}

/* Drivers have their own search, which is remembered, and a better diagnosis. */
static bool is_left_to_drivers(const struct launch *launch, const struct host_library *library)
{
	uint32_t kind = driver_kind_of(library->name);
	/* --host-lib holds also in a sandbox that shows no drivers. */
	if (!kind || kind == DRIVER_INFINIBAND)
		return false;
	return library->machine == launch->drivers.machine &&
	       (!library->needed_at_start || strcmp(library->name, CUDA_DRIVER) == 0);
}

int host_libraries_link(const struct launch *launch, const char *root, struct stamp *stamp,
			struct error *err)
{
	struct linking linking = { .launch = launch, .root = root, .stamp = stamp };
	int result = 0;
	vector_each (library, &launch->host_libraries) {
		if (result < 0 || is_left_to_drivers(launch, library))
			continue;
		if (library->machine != linking.finder.machine) {
			linking.linked.count = 0;
			finder_free(&linking.finder);
			finder_init(&linking.finder, library->machine, NULL);
		}
		result = link_library(&linking, library->name, NULL, library->needed_at_start, err);
	}
	free_indirect(&linking.linked);
	finder_free(&linking.finder);
	return result;
}
