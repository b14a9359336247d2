#include "bundler/plan/request.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/system/driver_names.h"
#include "runtime/sandbox/policy.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

void request_init(struct request *request)
{
	*request = (struct request){ 0 };
	string_list *lists[] = {
		&request->sources,	   &request->additions,	      &request->maps,
		&request->exclusions,	   &request->library_folders, &request->arguments,
		&request->variables,	   &request->host_libraries,  &request->entries,
		&request->trace_arguments, &request->grants
	};
	pool_adopt(&request->pool, &request->origins);
	for (size_t i = 0; i < COUNT(lists); i++)
		pool_adopt(&request->pool, lists[i]);
}

void request_free(struct request *request)
{
	pool_free(&request->pool);
}

int request_blame(const struct request *request, const char *value, struct error *err)
{
	vector_each (origin, &request->origins)
		if (origin->value == value)
			return fail_in(err, "%s", origin->place);
	return -1;
}

static int require_text(const char *value, struct error *err)
{
	return *value ? 0 : fail(err, cure("give one, or drop the option"), "the value is empty");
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

static int add_addition(struct request *request, const char *value, struct error *err)
{
	return append(&request->additions, value, err);
}

static int add_source(struct request *request, const char *value, struct error *err)
{
	return append(&request->sources, value, err);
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

static int check_template(const char *text, struct error *err)
{
	for (const char *at = text; (at = strstr(at, "${")); at += 2)
		if ((at == text || at[-1] != '$') && (!strchr(at, '}') || at[2] == '}'))
			return fail(err, cure("write \"$${\" for the text itself"),
				    "\"${\" must go on with a name and \"}\"");
	return 0;
}

static int add_argument(struct request *request, const char *value, struct error *err)
{
	vector_push(&request->arguments, value);
	return check_template(value, err);
}

static int add_variable(struct request *request, const char *value, struct error *err)
{
	if (value[0] == '=' || !strchr(value, '='))
		return fail(err, NO_CURE, "expected KEY=VALUE, such as LANG=C.UTF-8");
	vector_push(&request->variables, value);
	return check_template(value, err);
}

static int add_host_library(struct request *request, const char *value, struct error *err)
{
	if (strchr(value, '/') || strspn(value, ".") == strlen(value))
		return fail(err, NO_CURE,
			    "expected a library's name, such as libmpi.so.40, not a path");
	if (path_matches_any(value, glibc_parts))
		return fail(err, cure("drop the option"),
			    "glibc works only as a whole, with its own loader");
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
	return fail(err, cure("choose fast, default or small"), "no such level");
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
	return policy_check_word(value, err) < 0 ? -1 : check_template(value, err);
}

static int add_trace_argument(struct request *request, const char *value, struct error *err)
{
	vector_push(&request->trace_arguments, value);
	return 0;
}

const struct request_option request_options[] = {
	{ "program", 0, "PROGRAM", VALUE_PATH_OR_NAME, NULL, set_program },
	{ "output", 'o', "FILE", VALUE_PATH, "where to write the bundle (default: ./NAME.holdall)",
	  set_output },
	{ "add", 0, "PATH", VALUE_PATH_OR_NAME, "add a file, a folder, or a library by its soname",
	  add_addition },
	{ "map", 0, "SRC=DEST", VALUE_PATH, "pack what lies under SRC as if it lay under DEST",
	  add_map },
	{ "exclude", 0, "GLOB", VALUE_PATTERN, "leave matching paths out", add_exclusion },
	{ "library-dir", 'L', "DIR", VALUE_PATH, "search here first for libraries",
	  add_library_folder },
	{ "from", 0, "SOURCE", VALUE_PATH, "take files from this folder, archive, package or image",
	  add_source },
	{ "host-lib", 0, "SONAME", VALUE_TEXT, "always take this library from the host",
	  add_host_library },
	{ "entry", 0, "NAME=PROGRAM", VALUE_NAMED_PROGRAM,
	  "one more program, for a link of that name", add_entry },
	{ "arg", 0, "ARG", VALUE_TEXT, "put this before the caller's arguments", add_argument },
	{ "env", 0, "KEY=VALUE", VALUE_TEXT, "set this variable", add_variable },
	{ "trace", 0, NULL, VALUE_TEXT, "run it with the arguments after --, and add what it uses",
	  set_trace },
	{ "trace-arg", 0, "ARG", VALUE_TEXT, NULL, add_trace_argument },
	{ "require-gpu", 0, NULL, VALUE_TEXT, "refuse to start without a usable NVIDIA GPU",
	  set_require_gpu },
	{ "sandbox", 0, NULL, VALUE_TEXT, "the bundle confines itself", set_sandbox },
	{ "allow", 0, "WHAT", VALUE_TEXT,
	  "open that to read=PATH, write=PATH, net, gpu, display or env=NAME", add_grant },
	{ "lock", 0, "FILE", VALUE_PATH,
	  "record each input's hash, and from then on fail if one changes", set_lock },
	{ "level", 0, "LEVEL", VALUE_TEXT, "compression: fast, default or small", set_level },
	{ 0 },
};
