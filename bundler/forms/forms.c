#include "bundler/forms/forms.h"

#include "bundler/base/jar_name.h"
#include "bundler/environments/activation.h"
#include "bundler/environments/environment.h"
#include "bundler/resolve/script.h"
#include "common/base/text.h"
#include "common/format/template.h"

#include <string.h>

const char *form_path(const struct form *form, const char *relative, struct pool *pool)
{
	const char *start = strchr(form->given, '/') ? "" : "./";
	return pool_format(pool, "%s%s/%s", start, form->given, relative);
}

/* A jar with a #! line starts itself. */
static bool is_jar(const struct source_path *real, const char *given)
{
	struct script script;
	return is_jar_name(given) && source_is_file(real) && !script_read(real, &script);
}

const char *form_in_tree(const struct placement *placement, const struct source_path *real,
			 struct pool *pool)
{
	cleanup_free char *escaped = template_escape(placement_map(placement, real));
	return pool_format(pool, "${ROOT}%s", escaped);
}

void form_set_default(struct request *plain, const char *name, const char *value)
{
	if (!request_sets_variable(plain, name))
		vector_push(&plain->variables, pool_format(&plain->pool, "%s=%s", name, value));
}

static int make_plain(const struct source *source, const struct placement *placement,
		      struct request *plain, struct error *err)
{
	struct form form = { .source = source, .given = plain->program };
	form.real = source_real(source_given(source, form.given));
	/* As in a shell, a bare name is first of all a program on PATH. */
	bool is_folder = source_is_folder(form.real) &&
			 (strchr(form.given, '/') || !source_find_program(source, form.given));
	/* But nobody who has an environment named env means /usr/bin/env. */
	bool is_environment = environment_kind(form.real) != ENVIRONMENT_NONE &&
			      (is_folder || text_equal(form.given, "env"));
	if (!is_folder && !is_environment && !is_jar(form.real, form.given))
		return 0;

	form.in_tree = form_in_tree(placement, form.real, &plain->pool);
	if (is_environment)
		return environment_make_plain(&form, plain, err);
	return is_folder ? folder_make_plain(&form, plain, err) : jar_make_plain(&form, plain, err);
}

/* conda's packages count on being activated. Those of a virtual environment do not. */
static const struct source_path *environment_to_activate(const struct source *source,
							 const struct request *plain)
{
	if (plain->whole_folder) {
		const struct source_path *top =
			source_real(source_given(source, plain->whole_folder));
		return environment_kind(top) == ENVIRONMENT_NONE ? NULL : top;
	}
	struct error ignored;
	const struct source_path *program = source_locate_program(source, plain->program, &ignored);
	const struct source_path *top = program ? script_environment(source, program) : NULL;
	return environment_kind(top) == ENVIRONMENT_CONDA ? top : NULL;
}

int request_make_plain(const struct request *request, const struct source *source,
		       const struct unpacked_package *package, struct request *plain,
		       struct error *err)
{
	request_copy(request, plain);
	struct placement placement;
	cleanup(pool_free) struct pool pool = { 0 };
	if (placement_init(&placement, request, source, &pool, err) < 0)
		return -1;
	if (!request->program && image_make_plain(source, &placement, plain, err) < 0)
		return -1;
	if (package && package_make_plain(source, package, plain, err) < 0)
		return request_blame(request, request->program, err);
	if (make_plain(source, &placement, plain, err) < 0)
		return request_blame(request, request->program, err);

	const struct source_path *top = environment_to_activate(source, plain);
	if (top)
		activation_add(top, form_in_tree(&placement, top, &plain->pool), plain);
	models_add_variables(source, &placement, plain);
	return 0;
}
