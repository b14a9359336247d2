#include "runtime/gpu/discover.h"

#include "common/base/path.h"
#include "common/format/launch.h"
#include "common/system/driver_names.h"
#include "runtime/gpu/driver_manifest.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const driver_variables[] = { "LD_LIBRARY_PATH",
					 "CUDA_VISIBLE_DEVICES",
					 "XDG_CONFIG_DIRS",
					 "XDG_DATA_DIRS",
					 "__EGL_VENDOR_LIBRARY_FILENAMES",
					 "__EGL_VENDOR_LIBRARY_DIRS",
					 "VK_DRIVER_FILES",
					 "VK_ADD_DRIVER_FILES",
					 "VK_ICD_FILENAMES",
					 "OCL_ICD_VENDORS",
					 "OCL_ICD_FILENAMES",
					 "LIBGL_DRIVERS_PATH",
					 "LIBVA_DRIVERS_PATH",
					 "ALSA_PLUGIN_DIR",
					 NULL };

/* How each neutral loader, such as libvulkan, learns of its drivers. Lists have colons. */
static const struct api {
	uint32_t kind;
	/* Folders, under each of the system's configuration and data folders. */
	const char *manifests;
	/* Folders, under each library folder, of drivers that are opened by path. */
	const char *modules;
	const char *variables; /* that name more of either */
} apis[] = {
	{ .kind = DRIVER_OPENGL,
	  .manifests = "glvnd/egl_vendor.d:egl/egl_external_platform.d",
	  .modules = "dri:gbm",
	  .variables =
		  "__EGL_VENDOR_LIBRARY_FILENAMES:__EGL_VENDOR_LIBRARY_DIRS:LIBGL_DRIVERS_PATH" },
	{ .kind = DRIVER_VULKAN,
	  .manifests = "vulkan/icd.d:vulkan/implicit_layer.d",
	  .modules = "",
	  .variables = "VK_DRIVER_FILES:VK_ADD_DRIVER_FILES:VK_ICD_FILENAMES" },
	{ .kind = DRIVER_OPENCL,
	  .manifests = "OpenCL/vendors",
	  .modules = "pocl",
	  .variables = "OCL_ICD_VENDORS:OCL_ICD_FILENAMES" },
	{ .kind = DRIVER_VIDEO,
	  .manifests = "",
	  .modules = "dri:vdpau",
	  .variables = "LIBVA_DRIVERS_PATH" },
	{ .kind = DRIVER_SOUND,
	  .manifests = "",
	  .modules = "alsa-lib:pipewire-0.3:spa-0.2/support:spa-0.2/audioconvert",
	  .variables = "ALSA_PLUGIN_DIR" },
};

struct discovery {
	struct finder *finder;
	const struct api *api;
	driver_file_list *files;
	bool follows_variable; /* the caller named what is being visited */
};

static void add_file(driver_file_list *files, struct driver_file file)
{
	vector_each (known, files)
		if (file.name && known->name && text_equal(known->name, file.name)) {
			known->is_entry |= file.is_entry;
			return;
		}
	if (file.library)
		vector_push(files, file);
}

static void add_entry(const struct discovery *discovery, const char *name)
{
	struct finder *finder = discovery->finder;
	struct driver_file file = {
		.is_entry = true,
		.wants_own_path = discovery->api->kind == DRIVER_OPENCL && !is_nvidia_driver(name),
	};
	if (strchr(name, '/')) {
		struct library *library = finder_open(finder, name);
		if (library && discovery->follows_variable)
			library->depends_on_caller = true;
		file.library = library;
	} else {
		file.name = pool_copy(&finder->pool, name);
		file.library = finder_find(finder, name, NULL);
	}
	add_file(discovery->files, file);
}

static void read_manifest(const struct discovery *discovery, const char *path)
{
	stamp_watch(discovery->finder->stamp, path);
	stamp_use(discovery->finder->stamp, path);
	cleanup_free char *text = read_text_at(AT_FDCWD, path, 1 << 16);
	cleanup_free char *library = text ? driver_manifest_library(path, text) : NULL;
	if (library)
		add_entry(discovery, library);
}

static void visit_file(const struct discovery *discovery, const char *path)
{
	if (text_ends_with(path, ".json") || text_ends_with(path, ".icd"))
		read_manifest(discovery, path);
	else if ((is_sound_module(path) ? DRIVER_SOUND : driver_kind_of(path)) ==
		 discovery->api->kind)
		add_entry(discovery, path);
}

static void visit(const struct discovery *discovery, const char *path)
{
	struct pool *pool = &discovery->finder->pool;
	cleanup_vector string_list names = { 0 };
	stamp_watch(discovery->finder->stamp, path);
	if (list_folder(path, pool, &names) < 0)
		visit_file(discovery, path);
	vector_each (name, &names)
		visit_file(discovery, pool_keep(pool, path_join(path, *name)));
}

static void visit_under(const struct discovery *discovery, const string_list *bases,
			const char *list)
{
	struct pool *pool = &discovery->finder->pool;
	cleanup_vector string_list folders = { 0 };
	if (*list)
		pool_split(pool, list, ":", &folders);
	vector_each (base, bases) {
		/* Most bases are missing, and then this one watch covers all their folders. */
		stamp_watch(discovery->finder->stamp, *base);
		if (folders.count == 0 || access(*base, F_OK) < 0)
			continue;
		vector_each (folder, &folders)
			visit(discovery, pool_keep(pool, path_join(*base, *folder)));
	}
}

static void discover_api(const struct discovery *discovery)
{
	struct pool *pool = &discovery->finder->pool;
	cleanup_vector string_list bases = { 0 }, variables = { 0 }, named = { 0 };
	pool_split(pool,
		   pool_format(pool,
			       "/etc:/usr/local/share:/usr/share:/run/opengl-driver/share:/usr/"
			       "local/nvidia/share:%s:%s",
			       getenv("XDG_CONFIG_DIRS") ?: "/etc/xdg",
			       getenv("XDG_DATA_DIRS") ?: "/usr/local/etc"),
		   ":", &bases);
	visit_under(discovery, &bases, discovery->api->manifests);
	visit_under(discovery, &discovery->finder->system_folders, discovery->api->modules);

	pool_split(pool, discovery->api->variables, ":", &variables);
	vector_each (variable, &variables)
		if (getenv(*variable))
			pool_split(pool, getenv(*variable), ":", &named);
	struct discovery by_variable = *discovery;
	by_variable.follows_variable = true;
	vector_each (path, &named)
		visit(&by_variable, *path);
}

void drivers_list_neighbours(struct finder *finder, const struct library *library,
			     driver_file_list *files)
{
	cleanup_free char *folder = path_folder(library->path);
	cleanup_vector string_list names = { 0 };
	stamp_watch(finder->stamp, folder);
	list_folder(folder, &finder->pool, &names);
	vector_each (name, &names) {
		if (!is_nvidia_driver(*name))
			continue;
		cleanup_free char *path = path_join(folder, *name);
		struct library *found = finder_open(finder, path);
		if (found)
			found->is_callers = library->is_callers;
		add_file(files, (struct driver_file){ .name = *name, .library = found });
	}
}

static bool is_found_by_name(const char *name)
{
	return is_nvidia_driver(name) || text_after(name, "libGLX_") ||
	       text_after(name, "libze_intel_");
}

static void discover_by_name(struct finder *finder, uint32_t kinds, driver_file_list *files)
{
	static const char *const cuda_entries[] = { CUDA_DRIVER, "libnvidia-ml.so.1",
						    "libnvidia-ptxjitcompiler.so.1",
						    "libnvidia-nvvm.so.4", NULL };
	/* NVIDIA's libraries must be of one version, so those beside libcuda go first. */
	const struct library *cuda = finder_find(finder, CUDA_DRIVER, NULL);
	if (cuda)
		drivers_list_neighbours(finder, cuda, files);

	cleanup_vector string_list names = { 0 };
	finder_list_names(finder, is_found_by_name, &names);
	vector_each (name, &names) {
		bool is_entry = ((kinds & DRIVER_CUDA) && path_matches_any(*name, cuda_entries)) ||
				((kinds & DRIVER_OPENGL) && text_after(*name, "libGLX_") &&
				 text_ends_with(*name, ".so.0")) ||
				((kinds & DRIVER_OPENCL) && text_after(*name, "libze_intel_"));
		if (is_entry || is_nvidia_driver(*name))
			add_file(files,
				 (struct driver_file){ .name = *name,
						       .library = finder_find(finder, *name, NULL),
						       .is_entry = is_entry });
	}
}

void drivers_discover(struct finder *finder, uint32_t kinds, driver_file_list *files)
{
	if (kinds & DRIVER_GPU_KINDS)
		discover_by_name(finder, kinds, files);
	for (size_t i = 0; i < COUNT(apis); i++)
		if (kinds & apis[i].kind)
			discover_api(&(struct discovery){
				.finder = finder, .api = &apis[i], .files = files });
}
