#include "runtime/sandbox/view.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/system/host_paths.h"
#include "runtime/gpu/discover.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const harmless_variables[] = { "TERM",  "COLORTERM", "NO_COLOR", "COLUMNS",
						  "LINES", "LANG",	"LANGUAGE", "LC_*",
						  "TZ",	   NULL };

static void open_path(struct view *view, const char *given, enum access access, bool is_granted);

/* The sandbox's own root stays, with its /proc and /dev. */
static void open_whole_host(struct view *view, enum access access)
{
	cleanup_vector string_list names = { 0 };
	list_folder("/", &view->pool, &names);
	vector_each (name, &names) {
		const char *path = pool_format(&view->pool, "/%s", *name);
		cleanup_free char *real = realpath(path, NULL);
		if (real && !text_equal(real, "/") && !text_equal(real, "/proc") &&
		    !text_equal(real, "/dev"))
			open_path(view, path, access, true);
	}
}

/* What the host lacks is left out. */
static void open_path(struct view *view, const char *given, enum access access, bool is_granted)
{
	struct stat status;
	cleanup_free char *absolute = stat(given, &status) < 0 ? NULL : path_absolute(given);
	char *real = absolute ? realpath(absolute, NULL) : NULL;
	if (!real)
		return;
	pool_keep(&view->pool, real);
	if (text_equal(real, "/")) {
		open_whole_host(view, access);
		return;
	}
	if (access == ACCESS_WRITE && S_ISSOCK(status.st_mode))
		access = ACCESS_SOCKET;
	if (access == ACCESS_WRITE && (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)))
		access = ACCESS_DEVICE;
	struct opening opening = { pool_keep(&view->pool, path_normal(absolute)), real, access,
				   S_ISDIR(status.st_mode), is_granted };
	vector_push(&view->openings, opening);
	/* The working directory, and links in other granted folders, use the real name. */
	if (is_granted && !text_equal(opening.path, real)) {
		opening.path = real;
		vector_push(&view->openings, opening);
	}
}

static void open_all(struct view *view, enum host_path_kind kind, enum access access)
{
	cleanup_vector string_list paths = { 0 };
	host_paths_list(kind, &paths);
	vector_each (path, &paths)
		open_path(view, *path, access, false);
}

static void pass_variable(struct view *view, const char *name)
{
	if (getenv(name))
		vector_push(&view->environment,
			    pool_format(&view->pool, "%s=%s", name, getenv(name)));
}

static void open_gpu(struct view *view)
{
	cleanup_vector string_list names = { 0 };
	list_folder("/dev", &view->pool, &names);
	vector_each (name, &names) {
		const char *path = pool_format(&view->pool, "/dev/%s", *name);
		if (host_path_is(path, HOST_GPU_DEVICE))
			open_path(view, path, ACCESS_DEVICE, false);
	}
	open_all(view, HOST_GPU_FILE, ACCESS_READ);
	pass_variable(view, "CUDA_DEVICE_ORDER");
	for (const char *const *name = driver_variables; *name; name++)
		pass_variable(view, *name);
}

static void open_display(struct view *view)
{
	struct pool *pool = &view->pool;
	const char *number = strrchr(getenv("DISPLAY") ?: "", ':'),
		   *wayland = getenv("WAYLAND_DISPLAY");
	if (number) {
		const char *authority =
			getenv("XAUTHORITY") ?:
				pool_format(pool, "%s/.Xauthority", getenv("HOME") ?: "");
		pass_variable(view, "DISPLAY");
		vector_push(&view->environment, pool_format(pool, "XAUTHORITY=%s", authority));
		open_path(view, authority, ACCESS_READ, false);
		open_path(view,
			  pool_format(pool, "/tmp/.X11-unix/X%lu", strtoul(number + 1, NULL, 10)),
			  ACCESS_SOCKET, false);
	}
	if (wayland && *wayland) {
		const char *path = *wayland == '/' ?
					   wayland :
					   pool_format(pool, "%s/%s",
						       getenv("XDG_RUNTIME_DIR") ?: "", wayland);
		vector_push(&view->environment, pool_format(pool, "WAYLAND_DISPLAY=%s", path));
		open_path(view, path, ACCESS_SOCKET, false);
	}
}

static int compare_openings(const void *a, const void *b)
{
	const struct opening *first = a, *second = b;
	return strcmp(first->path, second->path) ?: (int)first->access - (int)second->access;
}

/* Relative names keep their meaning where a granted path could be meant. */
static void choose_working_folder(struct view *view)
{
	char *folder = getcwd(NULL, 0);
	if (folder)
		pool_keep(&view->pool, folder);
	vector_each (opening, &view->openings)
		if (folder && opening->is_granted &&
		    (path_under(folder, opening->real) || path_under(opening->real, folder)))
			view->working_folder = folder;
}

/* Landlock cannot take a right away further down, so neither back end does. */
static void widen_under_writable(struct view *view)
{
	vector_each (outer, &view->openings)
		vector_each (inner, &view->openings)
			if (outer->access == ACCESS_WRITE && inner->is_granted &&
			    inner->access == ACCESS_READ && path_under(inner->real, outer->real))
				inner->access = ACCESS_WRITE;
}

void view_make(struct view *view, const struct policy *policy, const char *root,
	       const string_list *host_files)
{
	*view = (struct view){ .policy = policy };
	open_path(view, root, ACCESS_READ, false);
	char *state = realpath(pool_format(&view->pool, "%s/" TREE_HOSTS, root), NULL);
	view->host_state = state ? pool_keep(&view->pool, state) : NULL;
	open_all(view, HOST_HARMLESS_DEVICE, ACCESS_DEVICE);
	vector_each (path, host_files)
		open_path(view, *path, ACCESS_READ, false);
	vector_each (path, &policy->readable)
		open_path(view, *path, ACCESS_READ, true);
	vector_each (path, &policy->writable)
		open_path(view, *path, ACCESS_WRITE, true);
	if (policy->net)
		open_all(view, HOST_NETWORK_FILE, ACCESS_READ);
	if (policy->gpu)
		open_gpu(view);
	if (policy->display)
		open_display(view);
	widen_under_writable(view);
	qsort(view->openings.items, view->openings.count, sizeof(struct opening), compare_openings);
	choose_working_folder(view);

	for (char **variable = environ; *variable; variable++) {
		cleanup_free char *name = xstrndup(*variable, strcspn(*variable, "="));
		if (path_matches_any(name, harmless_variables))
			pass_variable(view, name);
	}
	vector_each (name, &policy->variables)
		pass_variable(view, *name);
}

void view_free(struct view *view)
{
	free(view->openings.items);
	free(view->environment.items);
	pool_free(&view->pool);
}

const struct opening *view_find(const struct view *view, const char *real)
{
	const struct opening *found = NULL;
	size_t longest = 0;
	vector_each (opening, &view->openings) {
		/* With namespaces, a linked path is a real one too. */
		const char *names[] = { opening->real, opening->path };
		for (size_t i = 0; i < COUNT(names); i++)
			if (path_under(real, names[i]) && strlen(names[i]) >= longest) {
				found = opening;
				longest = strlen(names[i]);
			}
	}
	return found;
}
