#include "runtime/gpu/drivers.h"

#include "common/base/cursor.h"
#include "common/base/hash.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"
#include "common/system/machines.h"
#include "runtime/gpu/cuda_verdict.h"
#include "runtime/gpu/discover.h"
#include "runtime/gpu/fabric.h"
#include "runtime/gpu/forwarder.h"
#include "runtime/gpu/needs.h"
#include "runtime/libraries/host_libraries.h"
#include "runtime/state/host.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each user and each set of driver variables has its own stamp, so that starts do not overwrite
 * each other's. */
static char *stamp_path(const char *folder, enum gpu_check check)
{
	cleanup_vector byte_buffer call = { 0 };
	for (const char *const *name = driver_variables; *name; name++) {
		const char *value = getenv(*name) ?: "\n";
		append_string(&call, value);
	}
	return xformat("%s/%u-%u-%016" PRIx64, folder, check, getuid(),
		       checksum(call.items, call.count));
}

static int make_visible(struct driver_needs *needs, const struct driver_file *file,
			struct error *err)
{
	uint32_t machine = needs->finder->machine;
	if (!file->wants_own_path || file->library->is_callers)
		return host_library_link(needs->root, machine, file->name, file->library, err);
	vector_push(&needs->settled, file->name);
	cleanup_free char *path = host_library_path(needs->root, machine, file->name);
	if (!path || forwarder_write(path, machine, file->library->path) < 0)
		return fail_errno(err, cure("make %s writable", needs->root),
				  "cannot record the host's path of %s", file->name);
	spare_from_cleaners_at(AT_FDCWD, path);
	return 0;
}

static bool is_needed_by_bundle(const struct launch *launch, const char *name)
{
	vector_each (library, &launch->host_libraries)
		if (name && text_equal(library->name, name))
			return true;
	return false;
}

static int link_drivers(struct driver_needs *needs, struct findings *warnings, struct error *err)
{
	if ((needs->launch->drivers.kinds & DRIVER_INFINIBAND) &&
	    fabric_prepare(needs, warnings, err) < 0)
		return -1;
	struct finder *finder = needs->finder;
	cleanup_vector driver_file_list files = { 0 };
	drivers_discover(finder, needs->launch->drivers.kinds, &files);
	vector_each (file, &files) {
		debug("driver: %s", file->library->path);
		stamp_use(finder->stamp, file->library->path);
		bool is_entry = file->is_entry || is_needed_by_bundle(needs->launch, file->name);
		if ((file->name && make_visible(needs, file, err) < 0) ||
		    (is_entry && driver_needs_meet(needs, file->library, err) < 0))
			return -1;
	}
	return driver_needs_offer_named(needs, err);
}

static int use_overrides(struct driver_needs *needs, const char *folder, struct error *err)
{
	struct stamp *stamp = needs->finder->stamp;
	char *name = overrides_build(folder, &needs->overrides);
	if (!name)
		return fail_errno(err, cure("free some space, or set HOLDALL_CACHE"),
				  "cannot write to %s", folder);
	stamp->result = pool_keep(&stamp->pool, name);
	if (overrides_choose(folder, name) < 0)
		return fail_errno(
			err, cure("raise the hard limit on file locks (ulimit -Hx)"),
			"cannot tell the program which host libraries the driver requires");
	return 0;
}

static int take_compatible_driver(struct driver_needs *needs, const struct library *driver,
				  struct error *err)
{
	cleanup_vector driver_file_list files = { 0 };
	drivers_list_neighbours(needs->finder, driver, &files);
	vector_each (file, &files) {
		stamp_use(needs->finder->stamp, file->library->path);
		vector_push(&needs->overrides,
			    (struct override){ .name = file->name, .library = file->library });
	}
	return driver_needs_meet(needs, driver, err);
}

static int check_cuda(struct driver_needs *needs, const char *folder, struct error *err)
{
	const struct launch *launch = needs->launch;
	/* These change with a reboot, a new kernel module or new permissions. */
	stamp_watch(needs->finder->stamp, "/dev/nvidiactl");
	stamp_watch(needs->finder->stamp, "/dev/nvidia0");
	stamp_watch(needs->finder->stamp, "/dev/dxg");
	stamp_watch(needs->finder->stamp, "/dev/nvmap");
	/* The probe may need the host's glibc as much as the program does. */
	if (needs->overrides.count && use_overrides(needs, folder, err) < 0)
		return -1;
	struct prober prober = prober_of_tree(needs->root);
	struct cuda_host host;
	cuda_host_find(needs->finder, &launch->cuda_files,
		       launch->drivers.has_probe ? &prober : NULL, launch->drivers.requires_gpu,
		       &host);
	if (host.is_forward_compatible && take_compatible_driver(needs, host.driver, err) < 0)
		return -1;
	cleanup(findings_free) struct findings findings = { 0 };
	if (launch->drivers.requires_gpu)
		cuda_verdict(&launch->cuda_files, &host, true, &findings);
	return findings_fail(&findings, err);
}

static int refresh(const struct launch *launch, const char *root, const char *folder,
		   enum gpu_check check, struct stamp *stamp, struct findings *warnings,
		   struct error *err)
{
	/* In a read-only image this fails, and matters only if something must be linked. */
	cleanup_free char *name = path_join(host_key().text, HOST_DRIVERS);
	free(host_folder_create(root, name));
	cleanup(finder_free) struct finder finder;
	finder_init(&finder, launch->drivers.machine, stamp);
	cleanup(driver_needs_free) struct driver_needs needs = { .launch = launch,
								 .root = root,
								 .finder = &finder };
	if (link_drivers(&needs, warnings, err) < 0 ||
	    (check == GPU_CHECK && (launch->drivers.kinds & DRIVER_CUDA) &&
	     check_cuda(&needs, folder, err) < 0) ||
	    use_overrides(&needs, folder, err) < 0)
		return -1;
	/* Another caller may change the links, or a cleaner remove them. */
	stamp_watch(stamp,
		    pool_format(&stamp->pool, "%s/../%s", folder, machine_name(finder.machine)));
	if (*stamp->result)
		stamp_watch(stamp, pool_format(&stamp->pool, "%s/%s", folder, stamp->result));
	return 0;
}

int drivers_prepare(const struct launch *launch, const char *root, enum gpu_check check,
		    struct stamp *stamp, struct error *err)
{
	if (!launch->drivers.kinds)
		return 0;
	cleanup_free char *folder =
		xformat("%s/" TREE_HOSTS "/%s/" HOST_DRIVERS, root, host_key().text);
	cleanup_free char *file = stamp_path(folder, check);
	if (stamp_load(stamp, file) && overrides_choose(folder, stamp->result) == 0)
		return 0;
	cleanup(findings_free) struct findings warnings = { 0 };
	if (refresh(launch, root, folder, check, stamp, &warnings, err) == 0) {
		/* With no stamp, each start warns again. */
		if (warnings.list.count == 0)
			stamp_save(stamp, file);
		vector_each (warning, &warnings.list)
			if (check == GPU_CHECK)
				warn(warning->code, cure("%s", warning->cure), "%s",
				     warning->message);
		return 0;
	}
	if (launch->drivers.requires_gpu)
		return -1;
	warn_of_error("drivers", err);
	return 0;
}

void drivers_examine(const struct drivers *drivers, const cuda_file_list *files,
		     const struct prober *prober, struct findings *findings)
{
	if (!drivers->kinds)
		return;
	cleanup(finder_free) struct finder finder;
	finder_init(&finder, drivers->machine, NULL);
	if (drivers->kinds & DRIVER_INFINIBAND)
		fabric_examine(&finder, findings);
	if (!(drivers->kinds & DRIVER_CUDA))
		return;
	struct cuda_host host;
	cuda_host_find(&finder, files, prober, true, &host);
	cuda_verdict(files, &host, drivers->requires_gpu, findings);
}
