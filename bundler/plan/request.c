#include "bundler/plan/request.h"

#include "runtime/base/path.h"
#include "runtime/base/text.h"
#include "runtime/format/layout.h"

#include <string.h>
#include <strings.h>

void request_init(struct request *request)
{
	*request = (struct request){ 0 };
	string_list *lists[] = { &request->additions,	  &request->maps,
				 &request->exclusions,	  &request->library_folders,
				 &request->arguments,	  &request->variables,
				 &request->host_libraries };
	for (size_t i = 0; i < COUNT(lists); i++)
		pool_adopt(&request->pool, lists[i]);
}

void request_free(struct request *request)
{
	pool_free(&request->pool);
}

static int require_text(const char *value, struct error *err)
{
	return *value ? 0 : fail(err, "the value is empty; give one, or drop the option");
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

static int add_addition(struct request *request, const char *value, struct error *err)
{
	return append(&request->additions, value, err);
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
		return fail(err, "expected SRC=DEST with an absolute DEST, such as ./build=/app");
	cleanup_free char *destination = path_normal(equals + 1);
	if (path_under(destination, "/" TREE_PRIVATE) || path_under(destination, "/" TREE_LAUNCHER))
		return fail(err, "%s is reserved in a bundle; choose another DEST", destination);
	return append(&request->maps, value, err);
}

static int check_template(const char *text, struct error *err)
{
	for (const char *at = text; (at = strstr(at, "${")); at += 2)
		if ((at == text || at[-1] != '$') && (!strchr(at, '}') || at[2] == '}'))
			return fail(err, "\"${\" must go on with a name and \"}\"; write \"$${\" "
					 "for the text itself");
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
		return fail(err, "expected KEY=VALUE, such as LANG=C.UTF-8");
	vector_push(&request->variables, value);
	return check_template(value, err);
}

static int add_host_library(struct request *request, const char *value, struct error *err)
{
	if (strchr(value, '/') || strspn(value, ".") == strlen(value))
		return fail(err, "expected a library's name, such as libmpi.so.40, not a path");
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
	return fail(err, "no such level; choose fast, default or small");
}

const struct request_option request_options[] = {
	{ "output", 'o', "FILE", "where to write the bundle (default: ./NAME.holdall)",
	  set_output },
	{ "add", 0, "PATH", "add a file, a folder, or a library by its soname", add_addition },
	{ "map", 0, "SRC=DEST", "pack what lies under SRC as if it lay under DEST", add_map },
	{ "exclude", 0, "GLOB", "leave matching paths out", add_exclusion },
	{ "library-dir", 'L', "DIR", "search here first for libraries", add_library_folder },
	{ "host-lib", 0, "SONAME", "always take this library from the host", add_host_library },
	{ "arg", 0, "ARG", "put this before the caller's arguments", add_argument },
	{ "env", 0, "KEY=VALUE", "set this variable", add_variable },
	{ "level", 0, "LEVEL", "compression: fast, default or small", set_level },
	{ 0 },
};
