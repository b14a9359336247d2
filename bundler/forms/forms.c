#include "bundler/forms/forms.h"

#include "bundler/resolve/script.h"
#include "common/base/text.h"
#include "common/format/template.h"

#include <fnmatch.h>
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
	return fnmatch("*.jar", given, FNM_CASEFOLD) == 0 && source_is_file(real) &&
	       !script_read(real, &script);
}

int request_make_plain(const struct request *request, const struct source *source,
		       struct request *plain, struct error *err)
{
	request_copy(request, plain);
	struct form form = { .source = source, .given = request->program };
	form.real = source_real(source_given(source, form.given));
	/* As in a shell, a bare name is first of all a program on PATH. */
	bool is_folder = source_is_folder(form.real) &&
			 (strchr(form.given, '/') || !source_find_program(source, form.given));
	if (!is_folder && !is_jar(form.real, form.given))
		return 0;

	struct placement placement;
	if (placement_init(&placement, request, source, &plain->pool, err) < 0)
		return -1;
	cleanup_free char *escaped = template_escape(placement_map(&placement, form.real));
	form.in_tree = pool_format(&plain->pool, "${ROOT}%s", escaped);
	int result = is_folder ? folder_make_plain(&form, plain, err) :
				 jar_make_plain(&form, plain, err);
	return result < 0 ? request_blame(request, request->program, err) : 0;
}
