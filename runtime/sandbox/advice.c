#include "runtime/sandbox/advice.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"
#include "common/system/host_paths.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NO_ADVICE ((struct advice){ 0 })

/* The word that stands alone and covers the path, if the policy lacks it; or null. */
static const char *named_grant(const struct policy *policy, const char *path)
{
	static const char *const terminals[] = { "/dev/ptmx", "/dev/pts", NULL };
	static const char *const displays[] = { "/tmp/.X11-unix", "*/.Xauthority",
						"*/wayland-[0-9]", NULL };
	static const char *const sound_servers[] = { "*/pulse/native", "*/pipewire-[0-9]", NULL };
	if (!policy->terminal && path_matches_any(path, terminals))
		return "terminal";
	if (!policy->display && path_matches_any(path, displays))
		return "display";
	if (!policy->audio && (host_path_is(path, HOST_SOUND_DEVICE | HOST_SOUND_FILE) ||
			       path_matches_any(path, sound_servers)))
		return "audio";
	if (!policy->gpu && host_path_is(path, HOST_GPU_DEVICE))
		return "gpu";
	/* Programs read this one for users' names too. */
	if (!policy->net && host_path_is(path, HOST_NETWORK_FILE) &&
	    !text_equal(path, "/etc/nsswitch.conf"))
		return "net";
	return NULL;
}

static struct advice advise_on_driver(const struct sandboxed *program, const char *name)
{
	uint32_t kind = driver_kind_of(name) & program->launch->drivers.kinds;
	const struct policy *policy = program->policy;
	const char *grant = NULL;
	if ((kind & DRIVER_GPU_KINDS) && !policy->gpu && !policy->display)
		grant = "gpu";
	if ((kind & DRIVER_SOUND) && !policy->audio)
		grant = "audio";
	if (!grant)
		return NO_ADVICE;
	return (struct advice){ .what = xformat("loading %s", name), .grant = xstrdup(grant) };
}

static struct advice advise(const struct sandboxed *program, const char *verb, const char *path,
			    const char *key, const char *granted)
{
	const char *named = named_grant(program->policy, path);
	return (struct advice){ .what = xformat("%s %s", verb, path),
				.grant = named ? xstrdup(named) : xformat("%s=%s", key, granted) };
}

static struct advice advise_on_reading(const struct sandboxed *program, const char *path)
{
	bool is_systems = host_path_is(path, HOST_SETTING | HOST_STATE | HOST_SOFTWARE) ||
			  path_under(path, "/sys");
	/* The program has only looked whether the host has one too. */
	cleanup_free char *packed = xformat("%s%s", program->root, path);
	if (is_systems && access(packed, F_OK) == 0 && !named_grant(program->policy, path))
		return NO_ADVICE;
	struct advice advice = advise(program, "reading", path, "read", path);
	advice.is_routine = is_systems && !named_grant(program->policy, path) &&
			    !host_path_is(path, HOST_USER_FOLDER);
	return advice;
}

static struct advice advise_on_path(const struct sandboxed *program, enum note_kind kind,
				    const char *path)
{
	cleanup_free char *folder = path_folder(path);
	struct stat status;
	bool exists = stat(path, &status) == 0;
	bool can_change_folder = access(folder, W_OK) == 0;
	/* The tree stays read-only, whatever is granted. */
	if (path_under(path, program->root))
		return NO_ADVICE;
	if (kind == NOTE_READ && exists)
		return advise_on_reading(program, path);
	if (kind == NOTE_CONNECT && exists && S_ISSOCK(status.st_mode))
		return advise(program, "connecting to", path, "write", path);
	if ((kind == NOTE_WRITE || kind == NOTE_CREATE) && exists && access(path, W_OK) == 0)
		return advise(program, "writing", path, "write", path);
	if ((kind == NOTE_CREATE || kind == NOTE_MAKE) && !exists && can_change_folder)
		return advise(program, "creating", path, "write", folder);
	/* mkdir -p tries each folder on the way. A rename may replace a file. */
	if (kind == NOTE_MAKE && exists && !S_ISDIR(status.st_mode) && can_change_folder)
		return advise(program, "replacing", path, "write", folder);
	if (kind == NOTE_REMOVE && exists && can_change_folder)
		return advise(program, "removing", path, "write", folder);
	return NO_ADVICE;
}

struct advice advice_for(const struct sandboxed *program, enum note_kind kind, const char *subject)
{
	if (kind == NOTE_NETWORK)
		return (struct advice){ .what = xformat("reaching %s", subject),
					.grant = xstrdup("net") };
	if (kind == NOTE_DRIVER)
		return advise_on_driver(program, subject);
	cleanup_free char *path = path_absolute(subject);
	return path ? advise_on_path(program, kind, path) : NO_ADVICE;
}

void advice_free(struct advice *advice)
{
	free(advice->what);
	free(advice->grant);
}
