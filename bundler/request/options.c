#include "bundler/request/options.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/format/template.h"
#include "common/system/driver_names.h"
#include "runtime/sandbox/policy.h"

#include <limits.h>
#include <string.h>

static int require_text(const char *value, struct error *err)
{
	return *value ? 0 :
			fail(err, cure("specify a value, or remove the option"),
			     "the value is empty");
}

static int append(string_list *list, const char *value, struct error *err)
{
	vector_push(list, value);
	return require_text(value, err);
}

static int set_output(struct request *request, const char *value, struct error *err)
{
	request->output = value;
	return require_text(value, err);
}

static int set_lock(struct request *request, const char *value, struct error *err)
{
	request->lock = value;
	return require_text(value, err);
}

static int set_desktop(struct request *request, const char *value, struct error *err)
{
	request->desktop = value;
	return require_text(value, err);
}

static int add_addition(struct request *request, const char *value, struct error *err)
{
	return append(&request->additions, value, err);
}

static int add_writable_path(struct request *request, const char *value, struct error *err)
{
	return append(&request->writable_paths, value, err);
}

static int add_source(struct request *request, const char *value, struct error *err)
{
	return append(&request->sources, value, err);
}

static int add_mirror(struct request *request, const char *value, struct error *err)
{
	return append(&request->mirrors, value, err);
}

static int add_keyring(struct request *request, const char *value, struct error *err)
{
	return append(&request->keyrings, value, err);
}

static int set_tag(struct request *request, const char *value, struct error *err)
{
	request->tag = value;
	return require_text(value, err);
}

static int set_platform(struct request *request, const char *value, struct error *err)
{
	request->platform = value;
	return require_text(value, err);
}

static int add_exclusion(struct request *request, const char *value, struct error *err)
{
	return append(&request->exclusions, value, err);
}

static int add_library_folder(struct request *request, const char *value, struct error *err)
{
	return append(&request->library_folders, value, err);
}

static int add_map(struct request *request, const char *value, struct error *err)
{
	const char *equals = strrchr(value, '=');
	if (!equals || equals == value || equals[1] != '/')
		return fail(err, NO_CURE,
			    "expected SRC=DEST with an absolute DEST, such as ./build=/app");
	cleanup_free char *destination = path_normal(equals + 1);
	if (path_under(destination, "/" TREE_PRIVATE) || path_under(destination, "/" TREE_LAUNCHER))
		return fail(err, cure("choose another DEST"), "%s is reserved in a bundle",
			    destination);
	return append(&request->maps, value, err);
}

static int add_argument(struct request *request, const char *value, struct error *err)
{
	vector_push(&request->arguments, value);
	return template_check(value, err);
}

static int add_variable(struct request *request, const char *value, struct error *err)
{
	if (value[0] == '=' || !strchr(value, '='))
		return fail(err, NO_CURE, "expected KEY=VALUE, such as LANG=C.UTF-8");
	vector_push(&request->variables, value);
	return template_check(value, err);
}

static int add_host_library(struct request *request, const char *value, struct error *err)
{
	if (strchr(value, '/') || strspn(value, ".") == strlen(value))
		return fail(err, NO_CURE,
			    "expected a library's name, such as libmpi.so.40, not a path");
	if (path_matches_any(value, glibc_parts))
		return fail(err, cure("remove the option"),
			    "glibc's libraries work only together and with their own loader");
	string_list_add_once(&request->host_libraries, value);
	return 0;
}

static int set_level(struct request *request, const char *value, struct error *err)
{
	static const char *const names[] = {
		[LEVEL_DEFAULT] = "default", [LEVEL_FAST] = "fast", [LEVEL_SMALL] = "small"
	};
	for (size_t i = 0; i < COUNT(names); i++)
		if (strcasecmp(value, names[i]) == 0) {
			request->level = (enum level)i;
			return 0;
		}
	return fail(err, cure("choose fast, default or small"), "unknown compression level");
}

static int set_argv0(struct request *request, const char *value, struct error *err)
{
	if (strcasecmp(value, "caller") == 0)
		request->argv0 = ARGV0_CALLER;
	else if (strcasecmp(value, "program") == 0)
		request->argv0 = ARGV0_PROGRAM;
	else
		return fail(err, cure("choose caller or program"), "invalid value");
	return 0;
}

static int set_paths(struct request *request, const char *value, struct error *err)
{
	if (strcasecmp(value, "library") == 0)
		request->paths = PATHS_LIBRARY;
	else if (strcasecmp(value, "mount") == 0)
		request->paths = PATHS_MOUNT;
	else
		return fail(err, cure("choose library or mount"), "invalid value");
	return 0;
}

static int add_package(struct request *request, const char *value, struct error *err)
{
	return append(&request->packages, value, err);
}

static int add_rules(struct request *request, const char *value, struct error *err)
{
	return append(&request->rules, value, err);
}

static int set_minimal(struct request *request, const char *value, struct error *err)
{
	request->minimal = true;
	return 0;
}

static int set_slim(struct request *request, const char *value, struct error *err)
{
	request->slim = true;
	return 0;
}

static int set_json(struct request *request, const char *value, struct error *err)
{
	request->json = true;
	return 0;
}

static int set_program(struct request *request, const char *value, struct error *err)
{
	request->program = value;
	return require_text(value, err);
}

static int add_entry(struct request *request, const char *value, struct error *err)
{
	size_t length = strcspn(value, "=/");
	if (value[length] != '=' || !value[length + 1] || strspn(value, ".") == length ||
	    length > NAME_MAX)
		return fail(err, NO_CURE,
			    "expected NAME=PROGRAM, such as ffprobe=/usr/bin/ffprobe");
	return append(&request->entries, value, err);
}

static int set_trace(struct request *request, const char *value, struct error *err)
{
	request->trace = true;
	return 0;
}

static int set_require_gpu(struct request *request, const char *value, struct error *err)
{
	request->require_gpu = true;
	return 0;
}

static int set_sandbox(struct request *request, const char *value, struct error *err)
{
	request->sandbox = true;
	return 0;
}

static int add_grant(struct request *request, const char *value, struct error *err)
{
	vector_push(&request->grants, value);
	return policy_check_word(value, err) < 0 ? -1 : template_check(value, err);
}

static int add_trace_argument(struct request *request, const char *value, struct error *err)
{
	vector_push(&request->trace_arguments, value);
	return 0;
}

const struct request_option request_options[] = {
	{ .name = "program",
	  .value_name = "PROGRAM",
	  .kind = VALUE_PATH_OR_NAME,
	  .set = set_program },
	{ .name = "output",
	  .letter = 'o',
	  .value_name = "FILE",
	  .kind = VALUE_PATH,
	  .set = set_output,
	  .help = "write the bundle to FILE (default: ./NAME.holdall)" },
	{ .name = "add",
	  .value_name = "PATH",
	  .kind = VALUE_PATH_OR_NAME,
	  .set = add_addition,
	  .help = "add a file, a directory, or a library by its soname" },
	{ .name = "package",
	  .value_name = "NAME",
	  .set = add_package,
	  .help = "add a package and its dependencies" },
	{ .name = "writable",
	  .value_name = "PATH",
	  .kind = VALUE_PATH,
	  .set = add_writable_path,
	  .help = "give each user a persistent, writable copy of this packed path" },
	{ .name = "map",
	  .value_name = "SRC=DEST",
	  .kind = VALUE_PATH,
	  .set = add_map,
	  .help = "pack the files under SRC as if they were under DEST" },
	{ .name = "exclude",
	  .value_name = "GLOB",
	  .kind = VALUE_PATTERN,
	  .set = add_exclusion,
	  .help = "leave out matching paths and everything under them" },
	{ .name = "minimal",
	  .set = set_minimal,
	  .help = "include only libraries and what rules add, not the package's other files" },
	{ .name = "rules",
	  .value_name = "FILE",
	  .kind = VALUE_PATH,
	  .set = add_rules,
	  .help = "read more rules, in the format of the built-in ones" },
	{ .name = "paths",
	  .value_name = "HOW",
	  .set = set_paths,
	  .help = "redirect original paths by a preloaded 'library' (default) or by 'mount'" },
	{ .name = "library-dir",
	  .letter = 'L',
	  .value_name = "DIR",
	  .kind = VALUE_PATH,
	  .set = add_library_folder,
	  .help = "search this directory first for libraries" },
	{ .name = "from",
	  .value_name = "SOURCE",
	  .kind = VALUE_PATH_OR_ADDRESS,
	  .set = add_source,
	  .help = "read files from a directory, archive, package, image or debian:RELEASE" },
	{ .name = "mirror",
	  .value_name = "URL",
	  .kind = VALUE_PATH_OR_ADDRESS,
	  .set = add_mirror,
	  .help = "fetch packages from this mirror" },
	{ .name = "keyring",
	  .value_name = "FILE",
	  .kind = VALUE_PATH,
	  .set = add_keyring,
	  .help = "also trust these keys to sign the mirror's index" },
	{ .name = "tag",
	  .value_name = "NAME",
	  .set = set_tag,
	  .help = "use the image with this tag" },
	{ .name = "platform",
	  .value_name = "OS/ARCH",
	  .set = set_platform,
	  .help = "use the image for this platform, such as linux/arm64" },
	{ .name = "host-lib",
	  .value_name = "SONAME",
	  .kind = VALUE_HOSTS_NAME,
	  .set = add_host_library,
	  .help = "always load this library from the machine that runs the bundle" },
	{ .name = "entry",
	  .value_name = "NAME=PROGRAM",
	  .kind = VALUE_NAMED_PROGRAM,
	  .set = add_entry,
	  .help = "add another program, which a symlink called NAME to the bundle runs" },
	{ .name = "arg",
	  .value_name = "ARG",
	  .set = add_argument,
	  .help = "pass this argument to the program, before the caller's arguments" },
	{ .name = "argv0",
	  .value_name = "WHOSE",
	  .set = set_argv0,
	  .help = "argv[0] is the name used by the 'caller', or the path of the 'program'" },
	{ .name = "env",
	  .value_name = "KEY=VALUE",
	  .set = add_variable,
	  .help = "set this environment variable for the program" },
	{ .name = "desktop",
	  .value_name = "FILE",
	  .kind = VALUE_PATH,
	  .set = set_desktop,
	  .help = "use this menu entry for --holdall-install instead of the package's own" },
	{ .name = "trace",
	  .set = set_trace,
	  .help = "run the program with the arguments after --, and add the files it uses" },
	{ .name = "slim",
	  .set = set_slim,
	  .help = "with --trace, leave out an environment's packages that were never used" },
	{ .name = "trace-arg", .value_name = "ARG", .set = add_trace_argument },
	{ .name = "require-gpu",
	  .set = set_require_gpu,
	  .help = "make the bundle refuse to run without a usable NVIDIA GPU" },
	{ .name = "sandbox",
	  .set = set_sandbox,
	  .help = "make the bundle run its program in a sandbox" },
	{ .name = "allow",
	  .value_name = "WHAT",
	  .kind = VALUE_HOSTS_NAME,
	  .set = add_grant,
	  .help = "with --sandbox, give the program access to WHAT (see below)" },
	{ .name = "lock",
	  .value_name = "FILE",
	  .kind = VALUE_PATH,
	  .set = set_lock,
	  .help = "record each input's hash in FILE; later packs fail if an input changes" },
	{ .name = "level",
	  .value_name = "LEVEL",
	  .set = set_level,
	  .help = "compression level: fast, default or small" },
	{ .name = "json", .set = set_json, .help = "print the summary and the warnings as JSON" },
	{ 0 },
};
