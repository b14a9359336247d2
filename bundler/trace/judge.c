#include "bundler/trace/judge.h"

#include "bundler/trace/enter_root.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/driver_names.h"
#include "common/system/host_paths.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* Each pattern also covers all that lies under what it matches. */
static const char *const devices[] = { "/dev", "/proc", "/sys", "/run/udev", NULL };
static const char *const driver_data[] = {
	"*/share/glvnd",       "*/share/vulkan",	"*/share/egl",	    "*/share/drirc.d",
	"*/share/libdrm",      "*/share/nvidia",	"*/share/pocl",	    "/usr/lib/wsl",
	"/run/opengl-driver*", "*/bin/nvidia-modprobe", "*/bin/nvidia-smi", NULL
};
static const char *const secrets[] = {
	"/etc/shadow*",
	"/etc/gshadow*",
	"/etc/ssl/private",
	"/run/secrets",
	"*/.ssh",
	"*/.gnupg",
	"*/.aws",
	"*/.kube",
	"*/.docker",
	"*/.netrc",
	"*/.pgpass",
	"*/.env",
	"*/.git-credentials",
	"*/.Xauthority",
	"*.p12",
	"*.pfx",
	"*.keytab",
	NULL,
};
static const char *const more_host_settings[] = {
	"/etc",
	"/var",
	"/run/[!m]*",
	"/usr/lib/locale",
	"/usr/share/locale",
	"/usr/lib/os-release",
	"*/lib*/gconv",
	"*/libnss_*.so.2",
	"*/glibc-hwcaps",
	NULL,
};
static const char *const software[] = { "/usr", "/opt", "/bin",	 "/sbin", "/lib*",
					"/nix", "/gnu", "/snap", NULL };
static const char *const user_areas[] = { "/home", "/root",  "/tmp",	   "/var/tmp",
					  "/mnt",  "/media", "/run/media", NULL };

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[VERDICT_COUNT] = {
		[VERDICT_DEVICE] = "devices and kernel files",
		[VERDICT_DRIVER] = "the host's drivers",
		[VERDICT_HOST_SETTING] = "the host's settings",
		[VERDICT_SECRET] = "secrets",
		[VERDICT_USERS] = "your own files",
		[VERDICT_WRITTEN] = "files that the run wrote",
	};
	return names[verdict];
}

void judge_note_arguments(struct judge *judge, const char *folder, const string_list *arguments)
{
	vector_each (argument, arguments) {
		const char *equals = strchr(*argument, '=');
		const char *texts[] = { *argument, equals ? equals + 1 : "" };
		for (size_t i = 0; i < COUNT(texts); i++) {
			cleanup_free char *path =
				texts[i][0] == '/' ?
					xstrdup(path_in_source(judge->source, texts[i])) :
					path_join(folder, texts[i]);
			const char *real = *texts[i] ? source_real_path(judge->source, path) : NULL;
			if (real)
				vector_push(&judge->arguments, real);
		}
	}
}

static bool is_under_home(const struct judge *judge, const char *path)
{
	const char *home = getenv("HOME");
	const char *real =
		home && home[0] == '/' ?
			source_real_path(judge->source, source_host_place(judge->source, home)) :
			NULL;
	return real && path_depth(real) > 0 && path_under(path, real);
}

/* A program that lies loose in a home or in /tmp has no folder of its own. */
static bool is_in_programs_folder(const struct judge *judge, const char *path)
{
	cleanup_free char *folder = path_folder(judge->program);
	if (text_ends_with(folder, "/bin"))
		*strrchr(folder, '/') = '\0';
	cleanup_free char *above = path_folder(folder);
	bool is_home = is_under_home(judge, folder) && !is_under_home(judge, above);
	bool holds_home = is_under_home(judge, path) && !is_under_home(judge, folder);
	const char *rest = path_under(path, folder);
	return rest && !strstr(rest, "/.") && !is_home && !holds_home &&
	       path_depth(source_plain_path(folder)) > 1;
}

/* Whether the program holds the path of this file or of its folder. */
static bool is_compiled_in(const struct judge *judge, const char *path)
{
	cleanup_free char *folder = path_folder(path);
	return file_contains(judge->program_file, path) ||
	       (path_depth(folder) > 2 && file_contains(judge->program_file, folder));
}

static bool is_secret(const struct judge *judge, const char *start, const struct stat *status)
{
	struct stat program;
	return (text_after(start, "-----BEGIN") && strstr(start, "PRIVATE KEY")) ||
	       (!(status->st_mode & 044) && stat(judge->program_file, &program) == 0 &&
		(program.st_mode & 044));
}

static enum verdict judge_data(const struct judge *judge, const struct used_file *file)
{
	const char *plain = source_plain_path(file->real);
	vector_each (argument, &judge->arguments)
		if (path_under(file->real, *argument) &&
		    (text_equal(file->real, *argument) ||
		     !is_in_programs_folder(judge, file->real)))
			return VERDICT_USERS;
	if (path_matches_any(plain, software) || is_in_programs_folder(judge, file->real))
		return VERDICT_PART;
	if (is_under_home(judge, file->real))
		return !strstr(plain, "/.") && file_contains(judge->program_file, plain) ?
			       VERDICT_PART :
			       VERDICT_USERS;
	return is_compiled_in(judge, plain) || !path_matches_any(plain, user_areas) ? VERDICT_PART :
										      VERDICT_USERS;
}

enum verdict judge_file(const struct judge *judge, const struct usage *usage,
			const struct used_file *file)
{
	const char *given = source_plain_path(file->path);
	if (file->use != USE_MISSED && file->use != USE_LOOKED && path_matches_any(given, devices))
		return VERDICT_DEVICE;
	struct stat status;
	if (file->use == USE_MISSED || !file->real || path_matches_any(given, devices) ||
	    source_lstat(judge->source, file->real, &status) < 0 || S_ISDIR(status.st_mode))
		return VERDICT_NOISE;
	const char *plain = source_plain_path(file->real);
	if (!S_ISREG(status.st_mode) || path_matches_any(plain, devices))
		return VERDICT_DEVICE;
	if (driver_kind_of(given) || driver_kind_of(plain) || is_link_stub(plain) ||
	    path_matches_any(given, driver_data))
		return VERDICT_DRIVER;
	if (table_get(&usage->written, file->real))
		return VERDICT_WRITTEN;

	cleanup_free char *host_path = source_host_path(judge->source, file->real);
	cleanup_free char *start = read_text_at(AT_FDCWD, host_path, 256);
	bool is_elf = start && text_after(start, ELFMAG);
	if (!start || path_matches_any(given, secrets) || path_matches_any(plain, secrets) ||
	    (!is_elf && is_secret(judge, start, &status)))
		return VERDICT_SECRET;
	if (host_path_is(given, HOST_SETTING) || host_path_is(plain, HOST_SETTING) ||
	    (path_matches_any(plain, more_host_settings) && !path_matches_any(plain, user_areas) &&
	     !is_in_programs_folder(judge, file->real)))
		return VERDICT_HOST_SETTING;
	/* A search along PATH looks at programs that it never runs. */
	if (file->use == USE_LOOKED && (is_elf || (status.st_mode & 0111 && strstr(plain, "bin/"))))
		return VERDICT_NOISE;
	if (file->use == USE_RUN || table_get(&usage->loaded, file->real))
		return VERDICT_PART;
	return judge_data(judge, file);
}
