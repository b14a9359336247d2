#include "runtime/sandbox/view.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/system/host_paths.h"
#include "runtime/gpu/discover.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether a path was named by read= or write=, or follows from the bundle or another grant. */
enum path_origin { IMPLIED, GRANTED };

static void add_path(struct view *view, const char *given, enum access access,
		     enum path_origin origin);

/* A grant of "/" stands for each of its entries but /proc and /dev, which stay the sandbox's. */
static void add_whole_host(struct view *view, enum access access)
{
	cleanup_vector string_list names = { 0 };
	list_folder("/", &view->pool, &names);
	vector_each (name, &names) {
		const char *path = pool_format(&view->pool, "/%s", *name);
		cleanup_free char *real = realpath(path, NULL);
		if (real && !text_equal(real, "/") && !text_equal(real, "/proc") &&
		    !text_equal(real, "/dev"))
			add_path(view, path, access, GRANTED);
	}
}

/* write= on a socket or a device allows using it, and not changing its mode. */
static enum access access_for_type(enum access asked, mode_t mode)
{
	if (asked == ACCESS_WRITE && S_ISSOCK(mode))
		return ACCESS_SOCKET;
	if (asked == ACCESS_WRITE && (S_ISCHR(mode) || S_ISBLK(mode)))
		return ACCESS_DEVICE;
	return asked;
}

/* A path that the host lacks is left out. */
static void add_path(struct view *view, const char *given, enum access access,
		     enum path_origin origin)
{
	struct stat status;
	if (stat(given, &status) < 0)
		return;
	cleanup_free char *absolute = path_absolute(given);
	char *real = absolute ? realpath(absolute, NULL) : NULL;
	if (!real)
		return;
	pool_keep(&view->pool, real);
	if (text_equal(real, "/")) {
		add_whole_host(view, access);
		return;
	}
	struct view_entry entry = {
		.path = pool_keep(&view->pool, path_normal(absolute)),
		.real = real,
		.access = access_for_type(access, status.st_mode),
		.is_folder = S_ISDIR(status.st_mode),
		.is_granted = origin == GRANTED,
	};
	vector_push(&view->entries, entry);
	/* The working directory, and links in other granted folders, use the real name. */
	if (entry.is_granted && !text_equal(entry.path, real)) {
		entry.path = real;
		vector_push(&view->entries, entry);
	}
}

static void add_host_paths(struct view *view, enum host_path_kind kind, enum access access)
{
	cleanup_vector string_list paths = { 0 };
	host_paths_list(kind, &paths);
	vector_each (path, &paths)
		add_path(view, *path, access, IMPLIED);
}

static const char *variable_or_empty(const char *name)
{
	const char *value = getenv(name);
	return value ? value : "";
}

static void set_variable(struct view *view, const char *name, const char *value)
{
	vector_push(&view->environment, pool_format(&view->pool, "%s=%s", name, value));
}

static void pass_variable(struct view *view, const char *name)
{
	const char *value = getenv(name);
	if (value)
		set_variable(view, name, value);
}

static void pass_terminal_and_locale_variables(struct view *view)
{
	static const char *const patterns[] = {
		"TERM", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES",
		"LANG", "LANGUAGE",  "LC_*",	 "TZ",	    NULL,
	};
	for (char **variable = environ; *variable; variable++) {
		cleanup_free char *name = xstrndup(*variable, strcspn(*variable, "="));
		if (path_matches_any(name, patterns))
			pass_variable(view, name);
	}
}

static void add_gpu(struct view *view)
{
	cleanup_vector string_list names = { 0 };
	list_folder("/dev", &view->pool, &names);
	vector_each (name, &names) {
		const char *path = pool_format(&view->pool, "/dev/%s", *name);
		if (host_path_is(path, HOST_GPU_DEVICE))
			add_path(view, path, ACCESS_DEVICE, IMPLIED);
	}
	add_host_paths(view, HOST_GPU_FILE, ACCESS_READ);
	pass_variable(view, "CUDA_DEVICE_ORDER");
}

static void pass_driver_variables(struct view *view)
{
	for (const char *const *name = driver_variables; *name; name++)
		pass_variable(view, *name);
}

static void add_x11(struct view *view)
{
	const char *colon = strrchr(variable_or_empty("DISPLAY"), ':');
	if (!colon)
		return;
	pass_variable(view, "DISPLAY");
	unsigned long number = strtoul(colon + 1, NULL, 10);
	const char *socket = pool_format(&view->pool, "/tmp/.X11-unix/X%lu", number);
	add_path(view, socket, ACCESS_SOCKET, IMPLIED);

	/* The default is in $HOME, which is another folder inside, so the variable is always set.
	 */
	const char *authority = getenv("XAUTHORITY");
	if (!authority)
		authority = pool_format(&view->pool, "%s/.Xauthority", variable_or_empty("HOME"));
	set_variable(view, "XAUTHORITY", authority);
	add_path(view, authority, ACCESS_READ, IMPLIED);
}

/* XDG_RUNTIME_DIR is not passed, so a name in it is made absolute. */
static const char *in_runtime_folder(struct view *view, const char *name)
{
	if (*name == '/')
		return name;
	return pool_format(&view->pool, "%s/%s", variable_or_empty("XDG_RUNTIME_DIR"), name);
}

static void add_wayland(struct view *view)
{
	const char *socket = variable_or_empty("WAYLAND_DISPLAY");
	if (!*socket)
		return;
	socket = in_runtime_folder(view, socket);
	set_variable(view, "WAYLAND_DISPLAY", socket);
	add_path(view, socket, ACCESS_SOCKET, IMPLIED);
}

/* Grants the socket if it is one, and gives the program `prefix` and its path in a variable. */
static bool add_server(struct view *view, const char *path, const char *variable,
		       const char *prefix)
{
	struct stat status;
	if (stat(path, &status) < 0 || !S_ISSOCK(status.st_mode))
		return false;
	add_path(view, path, ACCESS_SOCKET, IMPLIED);
	set_variable(view, variable, pool_format(&view->pool, "%s%s", prefix, path));
	return true;
}

static void add_pulseaudio(struct view *view)
{
	const char *server = getenv("PULSE_SERVER");
	if (!server)
		server = in_runtime_folder(view, "pulse/native");
	const char *path = text_after(server, "unix:");
	/* Any other server is on the network. */
	if (!add_server(view, path ? path : server, "PULSE_SERVER", "unix:"))
		pass_variable(view, "PULSE_SERVER");
	const char *cookie = getenv("PULSE_COOKIE");
	if (!cookie)
		cookie = pool_format(&view->pool, "%s/.config/pulse/cookie",
				     variable_or_empty("HOME"));
	if (access(cookie, R_OK) < 0)
		return;
	set_variable(view, "PULSE_COOKIE", cookie);
	add_path(view, cookie, ACCESS_READ, IMPLIED);
}

static void add_audio(struct view *view)
{
	add_pulseaudio(view);
	const char *remote = getenv("PIPEWIRE_REMOTE");
	add_server(view, in_runtime_folder(view, remote ? remote : "pipewire-0"), "PIPEWIRE_REMOTE",
		   "");
	add_host_paths(view, HOST_SOUND_DEVICE, ACCESS_DEVICE);
	add_host_paths(view, HOST_SOUND_FILE, ACCESS_READ);
}

static void find_terminal(struct view *view)
{
	for (int fd = 0; fd <= STDERR_FILENO && !view->terminal; fd++) {
		const char *name = ttyname(fd);
		if (name)
			view->terminal = pool_copy(&view->pool, name);
	}
}

/* Of two entries for one path, the one that allows more comes last, and so wins. */
static int compare_entries(const void *a, const void *b)
{
	const struct view_entry *first = a, *second = b;
	int order = strcmp(first->path, second->path);
	if (order != 0)
		return order;
	return (int)first->access - (int)second->access;
}

/* The program keeps the caller's folder if a granted path lies in or above it, so that relative
 * names of granted files work. */
static void choose_working_folder(struct view *view)
{
	char *folder = getcwd(NULL, 0);
	if (!folder)
		return;
	pool_keep(&view->pool, folder);
	vector_each (entry, &view->entries)
		if (entry->is_granted &&
		    (path_under(folder, entry->real) || path_under(entry->real, folder)))
			view->working_folder = folder;
}

/* A read= inside a write= is writable. Landlock cannot take a right away further down a tree, and
 * the back ends must agree. */
static void widen_under_writable(struct view *view)
{
	vector_each (outer, &view->entries)
		vector_each (inner, &view->entries)
			if (outer->access == ACCESS_WRITE && inner->is_granted &&
			    inner->access == ACCESS_READ && path_under(inner->real, outer->real))
				inner->access = ACCESS_WRITE;
}

void view_make(struct view *view, const struct policy *policy, const char *root,
	       const string_list *host_files)
{
	*view = (struct view){ .policy = policy };
	add_path(view, root, ACCESS_READ, IMPLIED);
	char *state = realpath(pool_format(&view->pool, "%s/" TREE_HOSTS, root), NULL);
	if (state)
		view->host_state = pool_keep(&view->pool, state);
	add_host_paths(view, HOST_HARMLESS_DEVICE, ACCESS_DEVICE);
	add_path(view, "/sys/devices/system/cpu", ACCESS_READ, IMPLIED);
	vector_each (path, &policy->readable)
		add_path(view, *path, ACCESS_READ, GRANTED);
	vector_each (path, &policy->writable)
		add_path(view, *path, ACCESS_WRITE, GRANTED);
	vector_each (path, host_files)
		add_path(view, *path, ACCESS_READ, IMPLIED);
	if (policy->net)
		add_host_paths(view, HOST_NETWORK_FILE, ACCESS_READ);
	if (policy->gpu)
		add_gpu(view);
	if (policy->display) {
		add_x11(view);
		add_wayland(view);
	}
	if (policy->audio)
		add_audio(view);
	if (policy->gpu || policy->display || policy->audio)
		pass_driver_variables(view);
	if (policy->home_folder) {
		add_path(view, policy->home_folder, ACCESS_WRITE, IMPLIED);
		set_variable(view, "HOME", policy->home_folder);
	}
	find_terminal(view);
	widen_under_writable(view);
	qsort(view->entries.items, view->entries.count, sizeof(struct view_entry), compare_entries);
	choose_working_folder(view);

	pass_terminal_and_locale_variables(view);
	vector_each (name, &policy->variables)
		pass_variable(view, *name);
}

void view_free(struct view *view)
{
	free(view->entries.items);
	free(view->environment.items);
	pool_free(&view->pool);
}

const struct view_entry *view_find(const struct view *view, const char *real)
{
	const struct view_entry *found = NULL;
	size_t longest = 0;
	vector_each (entry, &view->entries) {
		/* With namespaces an entry is mounted at `path`, which then has no links either. */
		const char *names[] = { entry->real, entry->path };
		for (size_t i = 0; i < COUNT(names); i++) {
			if (path_under(real, names[i]) && strlen(names[i]) >= longest) {
				found = entry;
				longest = strlen(names[i]);
			}
		}
	}
	return found;
}
