#include "bundler/experiment/visibility.h"

#include "bundler/experiment/walk.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <stdlib.h>
#include <string.h>

static void add_with_folders_above(struct visibility *view, const char *path)
{
	char *copy = pool_copy(&view->pool, path);
	while (table_add(&view->passable, copy))
		copy = pool_keep(&view->pool, path_folder(copy));
}

/* Makes the way to a path passable. Returns its real path, or else that of its first missing part;
 * null if the working directory is gone. */
static const char *open_way(struct visibility *view, const char *path)
{
	cleanup_free char *absolute = path_absolute(path);
	if (!absolute)
		return NULL;
	cleanup(walk_free) struct walk walk;
	walk_path(&walk, 0, absolute, true, NULL);
	if (!walk.folder_exists) {
		cleanup_free char *folder = path_folder(walk.real);
		return open_way(view, folder);
	}
	vector_each (passed, &walk.passed)
		add_with_folders_above(view, *passed);
	cleanup_free char *folder = path_folder(walk.real);
	add_with_folders_above(view, folder);
	return pool_copy(&view->pool, walk.real);
}

static const char *show(struct visibility *view, const char *path)
{
	const char *real = open_way(view, path);
	if (real)
		table_add(&view->shown, real);
	return real;
}

void visibility_show(struct visibility *view, const char *path)
{
	show(view, path);
}

void visibility_show_named(struct visibility *view, const char *path)
{
	const char *real = show(view, path);
	if (!real)
		return;
	table_add(&view->named, real);
	const char *folder = pool_keep(&view->pool, path_folder(real));
	if (!text_equal(folder, "/"))
		table_add(&view->fresh, folder);
}

/* Returns its real path, or null. */
static const char *add_fresh(struct visibility *view, const char *path)
{
	const char *real = path && *path ? open_way(view, path) : NULL;
	if (real) {
		add_with_folders_above(view, real);
		table_add(&view->fresh, real);
	}
	return real;
}

static void add_settings(struct visibility *view, const char *path)
{
	const char *real = add_fresh(view, path);
	if (real)
		table_add(&view->settings, real);
}

static void add_for_display(struct visibility *view, const char *folder, const char *name)
{
	cleanup_free char *path = name[0] == '/' ? xstrdup(name) : path_join(folder ?: "/", name);
	const char *real = show(view, path);
	if (real)
		table_add(&view->display, real);
}

static void add_display(struct visibility *view)
{
	const char *colon = strrchr(getenv("DISPLAY") ?: "", ':');
	if (colon) {
		cleanup_free char *socket = xformat("X%lu", strtoul(colon + 1, NULL, 10));
		add_for_display(view, "/tmp/.X11-unix", socket);
		add_for_display(view, view->home, getenv("XAUTHORITY") ?: ".Xauthority");
	}
	const char *wayland = getenv("WAYLAND_DISPLAY");
	if (wayland && *wayland)
		add_for_display(view, getenv("XDG_RUNTIME_DIR"), wayland);
}

void visibility_add_basics(struct visibility *view)
{
	static const char *const basics[] = { "/proc",	    "/dev/pts",	   "/dev/ptmx",	 "/dev/fd",
					      "/dev/stdin", "/dev/stdout", "/dev/stderr" };
	static const char *const settings[] = { "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
						"XDG_DATA_HOME", "XDG_STATE_HOME",
						"XDG_RUNTIME_DIR" };
	cleanup_vector string_list paths = { 0 };
	host_paths_list(HOST_HARMLESS_DEVICE, &paths);
	for (size_t i = 0; i < COUNT(basics); i++)
		vector_push(&paths, basics[i]);
	vector_each (path, &paths)
		show(view, *path);

	add_fresh(view, "/tmp");
	add_fresh(view, "/dev/shm");
	add_fresh(view, getenv("TMPDIR"));
	add_fresh(view, ".");
	view->home = add_fresh(view, getenv("HOME"));
	for (size_t i = 0; i < COUNT(settings); i++)
		add_settings(view, getenv(settings[i]));
	/* The stub makes ~/.cache for itself, so the program finds it there and may write to it. */
	cleanup_free char *caches = view->home ? path_join(view->home, ".cache") : NULL;
	if (caches && table_get(&view->passable, caches))
		add_settings(view, caches);
	add_display(view);
}

void visibility_free(struct visibility *view)
{
	struct table *tables[] = { &view->shown, &view->named,	  &view->passable,
				   &view->fresh, &view->settings, &view->display };
	for (size_t i = 0; i < COUNT(tables); i++)
		table_free(tables[i]);
	pool_free(&view->pool);
}

bool table_has_above(const struct table *table, const char *path)
{
	cleanup_free char *above = xstrdup(path);
	for (char *slash = above + strlen(above); slash; slash = strrchr(above, '/')) {
		*slash = '\0';
		if (table_get(table, *above ? above : "/"))
			return true;
	}
	return false;
}

bool path_is_hardware(const char *path)
{
	return host_path_is(path, HOST_DEVICE) && !path_under(path, "/dev/shm");
}

bool visibility_has(const struct visibility *view, const char *path)
{
	if (table_get(&view->passable, path) || table_has_above(&view->shown, path))
		return true;
	return view->shows_gpu &&
	       (path_is_hardware(path) || host_path_is(path, HOST_GPU_FILE | HOST_DRIVER_DATA));
}

bool visibility_holds_results(const struct visibility *view, const char *path)
{
	if (table_has_above(&view->named, path))
		return true;
	/* The innermost of these folders decides. */
	cleanup_free char *folder = xstrdup(path);
	for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
		*slash = '\0';
		const char *above = *folder ? folder : "/";
		if (table_get(&view->settings, above))
			return false;
		if (view->home && text_equal(above, view->home) && slash[1] == '.')
			return false;
		if (table_get(&view->fresh, above))
			return true;
	}
	return false;
}
