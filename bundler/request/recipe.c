#include "bundler/request/recipe.h"

#include "bundler/base/ini.h"
#include "bundler/request/options.h"
#include "bundler/request/typing.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "runtime/sandbox/policy.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Where a recipe's folder lies in the bundle. */
#define RECIPE_HOME "/app"

struct recipe {
	struct request *request;
	const char *path;
	const char *folder; /* from the working directory, since relative paths mean the host */
	string_list switched_on;
};

static const char *rebase(const struct recipe *recipe, enum value_kind kind, const char *value)
{
	struct pool *pool = &recipe->request->pool;
	const char *equals = kind == VALUE_NAMED_PROGRAM ? strchr(value, '=') : NULL;
	const char *path = equals ? equals + 1 : value;
	const char *joined = pool_format(pool, "%s/%s", recipe->folder, path);
	bool is_path = kind == VALUE_PATH;
	if (kind == VALUE_PATH_OR_NAME || kind == VALUE_NAMED_PROGRAM)
		is_path = strchr(path, '/') || access(joined, F_OK) == 0;
	if (kind == VALUE_PATH_OR_ADDRESS)
		is_path = path[strcspn(path, ":/")] != ':' || access(joined, F_OK) == 0;
	if (kind == VALUE_PATTERN)
		is_path = text_after(path, "./") || text_after(path, "../");
	if (!is_path || path[0] == '/' || !*path)
		return pool_copy(pool, value);
	return pool_format(pool, "%.*s%s", (int)(path - value), value, joined);
}

static int read_switch(const char *value, struct error *err)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };
	for (size_t i = 0; i < COUNT(words); i++)
		if (strcasecmp(value, words[i]) == 0)
			return (int)(i % 2);
	return fail(err, NO_CURE, "expected yes or no");
}

static int fail_on_key(const char *key, struct error *err)
{
	cleanup_vector string_list keys = { 0 };
	for (const struct request_option *option = request_options; option->name; option++)
		vector_push(&keys, option->name);
	cleanup_free char *known = string_list_join(&keys, ", ");
	error_set(err, cure("the keys are %s", known), "unknown key '%s'", key);
	if (typing_mistake_in(key) == TYPING_NO_BREAK_SPACE)
		typing_explain(TYPING_NO_BREAK_SPACE, err);
	return -1;
}

/* Nothing here can tell whether the host will have such a name, so a mistake would never show. */
static int check_hosts_name(const char *value, struct error *err)
{
	const char *path = policy_word_path(value);
	enum typing_mistake mistake = typing_mistake_in(path ?: value);
	if (mistake == TYPING_FINE)
		return 0;
	/* One path may well hold a space or a comma. */
	if (path && mistake == TYPING_LIST && !strchr(path, '=') && !strstr(path, " /") &&
	    !strstr(path, ",/"))
		return 0;
	return fail(err, NO_CURE, "this value would match nothing on any host");
}

static int apply_value(struct request *request, const struct request_option *option,
		       const char *value, struct error *err)
{
	if (!option->value_name) {
		int is_on = read_switch(value, err);
		if (is_on <= 0)
			return is_on;
	}
	if (option->set(request, value, err) < 0)
		return -1;
	return option->kind == VALUE_HOSTS_NAME ? check_hosts_name(value, err) : 0;
}

static bool is_bundle_section(const char *section)
{
	static const char name[] = "bundle";
	section += strspn(section, " \t");
	if (strncasecmp(section, name, strlen(name)) != 0)
		return false;
	const char *rest = section + strlen(name);
	return rest[strspn(rest, " \t")] == '\0';
}

/* A "no" cannot undo a "yes", so a recipe that has both is refused. */
static int check_switch(struct recipe *recipe, const struct request_option *option,
			const char *value, struct error *err)
{
	int is_on = read_switch(value, &(struct error){ 0 });
	if (is_on > 0)
		string_list_add_once(&recipe->switched_on, option->name);
	if (is_on == 0 && string_list_has(&recipe->switched_on, option->name))
		return fail(err, cure("remove one of the two lines"),
			    "an earlier line has turned '%s' on", option->name);
	return 0;
}

static int take_line(void *context, const struct ini_line *line, struct error *err)
{
	struct recipe *recipe = context;
	struct request *request = recipe->request;
	if (!is_bundle_section(line->section))
		return fail(err, cure("a recipe has only that section"),
			    "'%s' is not in the section [bundle]", line->key);
	const struct request_option *option = request_options;
	while (option->name && strcasecmp(option->name, line->key) != 0)
		option++;
	if (!option->name)
		return fail_on_key(line->key, err);
	if (text_equal(option->name, "program") && request->program)
		return fail(err, cure("add other programs with 'entry = NAME=PROGRAM'"),
			    "a recipe has only one main program");

	if (!option->value_name && check_switch(recipe, option, line->value, err) < 0)
		return -1;

	const char *value = rebase(recipe, option->kind, line->value);
	if (apply_value(request, option, value, err) < 0) {
		typing_explain(typing_mistake_in(line->value), err);
		return fail_in(err, "%s = %s", line->key, line->value);
	}
	vector_push(
		&request->recipe_lines,
		(struct recipe_line){
			.value = value,
			.typed = pool_copy(&request->pool, line->value),
			.place = pool_format(&request->pool, "%s:%d", recipe->path, line->number),
		});
	return 0;
}

static void close_file(FILE **file)
{
	if (*file)
		fclose(*file);
}

int recipe_read(struct request *request, const char *path, struct error *err)
{
	cleanup(close_file) FILE *file = fopen(path, "re");
	cleanup_free char *given_folder = path_folder(path);
	if (!file)
		return fail_errno(err, cure("check its path"), "cannot read the recipe %s", path);
	cleanup_free char *folder = realpath(*given_folder ? given_folder : ".", NULL);
	cleanup_free char *here = realpath(".", NULL);
	if (!folder || !here)
		return fail_errno(err, cure("change to a directory that exists"),
				  "cannot resolve the path of %s", path);

	cleanup_free char *way = path_relative(here, folder);
	bool starts_with_dots = text_equal(way, ".") || path_under(way, "..");
	request->folder = pool_format(&request->pool, starts_with_dots ? "%s" : "./%s", way);
	/* A recipe at the top of an image would otherwise move the whole system. */
	if (!text_equal(folder, "/"))
		vector_push(&request->maps,
			    pool_format(&request->pool, "%s=" RECIPE_HOME, request->folder));
	struct recipe recipe = { .request = request, .path = path, .folder = request->folder };
	int result = ini_read(file, path, false, take_line, &recipe, err);
	free(recipe.switched_on.items);
	if (result < 0)
		return -1;
	if (!request->program && request->sources.count == 0)
		return fail(err, cure("add a line 'program = NAME' under [bundle]"),
			    "%s specifies no program", path);
	if (request->trace_arguments.count && !request->trace)
		warn("unused-trace-arg", NO_CURE,
		     "%s has trace-arg, which applies only with 'trace = yes' or --trace", path);
	return 0;
}
