#include "runtime/sandbox/desktop.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "runtime/gpu/discover.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *variable_or_empty(const char *name)
{
	const char *value = getenv(name);
	return value ? value : "";
}

static void add_gpu(struct view *view)
{
	cleanup_vector string_list names = { 0 };
	list_folder("/dev", &view->pool, &names);
	vector_each (name, &names) {
		const char *path = pool_format(&view->pool, "/dev/%s", *name);
		if (host_path_is(path, HOST_GPU_DEVICE))
			view_add_path(view, path, ACCESS_DEVICE);
	}
	view_add_host_paths(view, HOST_GPU_FILE, ACCESS_READ);
	view_pass_variable(view, "CUDA_DEVICE_ORDER");
}

static void pass_driver_variables(struct view *view)
{
	for (const char *const *name = driver_variables; *name; name++)
		view_pass_variable(view, *name);
}

static void add_x11(struct view *view)
{
	const char *colon = strrchr(variable_or_empty("DISPLAY"), ':');
	if (!colon)
		return;
	view_pass_variable(view, "DISPLAY");
	unsigned long number = strtoul(colon + 1, NULL, 10);
	const char *socket = pool_format(&view->pool, "/tmp/.X11-unix/X%lu", number);
	view_add_path(view, socket, ACCESS_SOCKET);

	/* The default is in $HOME, which is another folder inside, so the variable is always set.
	 */
	const char *authority = getenv("XAUTHORITY");
	if (!authority)
		authority = pool_format(&view->pool, "%s/.Xauthority", variable_or_empty("HOME"));
	view_set_variable(view, "XAUTHORITY", authority);
	view_add_path(view, authority, ACCESS_READ);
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
	view_set_variable(view, "WAYLAND_DISPLAY", socket);
	view_add_path(view, socket, ACCESS_SOCKET);
}

/* Grants the socket if it is one, and gives the program `prefix` and its path in a variable. */
static bool add_server(struct view *view, const char *path, const char *variable,
		       const char *prefix)
{
	struct stat status;
	if (stat(path, &status) < 0 || !S_ISSOCK(status.st_mode))
		return false;
	view_add_path(view, path, ACCESS_SOCKET);
	view_set_variable(view, variable, pool_format(&view->pool, "%s%s", prefix, path));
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
		view_pass_variable(view, "PULSE_SERVER");
	const char *cookie = getenv("PULSE_COOKIE");
	if (!cookie)
		cookie = pool_format(&view->pool, "%s/.config/pulse/cookie",
				     variable_or_empty("HOME"));
	if (access(cookie, R_OK) < 0)
		return;
	view_set_variable(view, "PULSE_COOKIE", cookie);
	view_add_path(view, cookie, ACCESS_READ);
}

static void add_audio(struct view *view)
{
	add_pulseaudio(view);
	const char *remote = getenv("PIPEWIRE_REMOTE");
	add_server(view, in_runtime_folder(view, remote ? remote : "pipewire-0"), "PIPEWIRE_REMOTE",
		   "");
	view_add_host_paths(view, HOST_SOUND_DEVICE, ACCESS_DEVICE);
	view_add_host_paths(view, HOST_SOUND_FILE, ACCESS_READ);
}

void desktop_add_to_view(struct view *view)
{
	const struct policy *policy = view->policy;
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
}
