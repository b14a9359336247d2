#include "bundler/environments/activation.h"

#include "bundler/environments/environment.h"
#include "bundler/environments/shell_follower.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/template.h"

#include <jansson.h>
#include <string.h>

enum { LONGEST_SCRIPT = 256 << 10 };

/* An empty part of PATH would mean the working folder. */
#define CALLERS_PATH "${PATH:-/usr/local/bin:/usr/bin:/bin}"

struct activation {
	const struct source_path *top;
	const char *prefix; /* the top's path, as a template */
	const char *in_tree;
	struct shell_values values;
	struct pool *pool;
};

static void set_exported(struct activation *activation, const char *name, const char *value)
{
	struct shell_variable *variable = shell_variable(&activation->values, name);
	variable->value = value;
	variable->is_exported = true;
}

/* `key` names the object with the variables, if that is not the whole file. */
static void read_json_variables(struct activation *activation, const char *pattern, const char *key)
{
	cleanup_vector source_path_list files = { 0 };
	source_glob(activation->top, pattern, &files);
	vector_each (file, &files) {
		cleanup_free char *text = source_read_start(*file, LONGEST_SCRIPT);
		cleanup(json_decrefp) json_t *whole = text ? json_loads(text, 0, NULL) : NULL;
		json_t *object = key ? json_object_get(whole, key) : whole, *item;
		const char *name;
		json_object_foreach(object, name, item)
		{
			const char *value = json_string_value(item);
			if (value && !text_equal(value, "***unset***"))
				set_exported(activation, name,
					     pool_keep(activation->pool, template_escape(value)));
		}
	}
}

static void activate_conda(struct activation *activation)
{
	set_exported(activation, "CONDA_PREFIX", activation->prefix);
	shell_variable(&activation->values, "OSTYPE")->value = "linux-gnu";
	read_json_variables(activation, "etc/conda/env_vars.d/*.json", NULL);
	read_json_variables(activation, "conda-meta/state", "env_vars");
	cleanup_vector source_path_list scripts = { 0 };
	source_glob(activation->top, "etc/conda/activate.d/*.sh", &scripts);
	vector_each (script, &scripts) {
		cleanup_free char *text = source_read_start(*script, LONGEST_SCRIPT);
		if (!text || !shell_follow(text, activation->top, &activation->values))
			warn("not-activated",
			     cure("set the variables that the program needs with --env"),
			     "%s sets environment variables that cannot be determined without "
			     "running it",
			     (*script)->text);
	}

	/* Julia writes to its first depot, and a packed one is read-only. */
	struct shell_variable *depots = shell_variable(&activation->values, "JULIA_DEPOT_PATH");
	if (depots->is_exported && depots->value)
		depots->value = pool_format(activation->pool, "${HOME}/.julia:%s", depots->value);
}

static bool is_of_no_use(const char *name)
{
	static const char *const patterns[] = {
		/* Deactivation restores these. */
		"_*", "*BACKUP*", "*_PREV",
		/* The bundle has its own library path, and libxml2 knows its catalogue's. */
		"LD_LIBRARY_PATH", "XML_CATALOG_FILES", NULL
	};
	return name[shell_name_length(name)] != '\0' || path_matches_any(name, patterns);
}

static bool may_be_secret(const struct activation *activation, const char *name, const char *value)
{
	static const char *const names[] = { "*TOKEN",	"*TOKEN_*", "*SECRET*",	    "*PASS",
					     "*PASSW*", "*KEY",	    "*KEY_*",	    "*AUTH",
					     "*AUTH_*", "*_PWD",    "*CREDENTIAL*", NULL };
	static const char *const addresses[] = { "*://*:*@*", NULL };
	return !path_under(value, activation->prefix) &&
	       (path_matches_any(name, names) || path_matches_any(value, addresses));
}

static void add_variable(struct activation *activation, const struct shell_variable *variable,
			 struct request *request)
{
	const char *name = variable->name, *value = variable->value;
	if (!variable->is_exported || is_of_no_use(name) || request_sets_variable(request, name))
		return;
	if (!value) {
		warn("not-activated",
		     cure("if the program needs it, set it with --env %s=VALUE", name),
		     "left out the environment variable %s, whose value cannot be determined "
		     "without running an activation script",
		     name);
		return;
	}
	if (!*shell_plain_text(&activation->values, value))
		return;
	if (may_be_secret(activation, name, value)) {
		warn("left-out-private",
		     cure("if it is safe to share, set it with --env %s=VALUE", name),
		     "left out the environment variable %s, which may be a secret", name);
		return;
	}
	cleanup_free char *moved = path_replace_in(value, activation->prefix, activation->in_tree);
	vector_push(&request->variables, pool_format(activation->pool, "%s=%s", name, moved));
}

void activation_add(const struct source_path *top, const char *in_tree, struct request *request)
{
	struct pool *pool = &request->pool;
	struct activation activation = { .top = top,
					 .prefix = pool_keep(pool, template_escape(top->text)),
					 .in_tree = in_tree,
					 .values.pool = pool,
					 .pool = pool };
	set_exported(&activation, "PATH",
		     pool_format(pool, "%s/bin:" CALLERS_PATH, activation.prefix));
	if (environment_kind(top) == ENVIRONMENT_CONDA)
		activate_conda(&activation);
	if (environment_kind(top) == ENVIRONMENT_VIRTUAL)
		set_exported(&activation, "VIRTUAL_ENV", activation.prefix);

	cleanup_vector VECTOR(const struct shell_variable *) all = { 0 };
	table_list(&activation.values.by_name, &all);
	vector_each (variable, &all)
		add_variable(&activation, *variable, request);
	table_free(&activation.values.by_name);
}
