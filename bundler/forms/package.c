/* A package: one of its programs is the main one, and the others are entries. */
#include "bundler/forms/forms.h"

#include "bundler/packages/control.h"
#include "bundler/packages/layout.h"
#include "common/base/path.h"

#include <string.h>

/* Those in a bin folder. A vendor's package may have none there, and then any count. */
static void list_programs(struct resolver *resolver, const struct unpacked_package *package,
			  source_path_list *programs)
{
	const enum file_use uses[] = { USE_AS_PROGRAM, USE_AS_DATA };
	for (size_t i = 0; i < COUNT(uses) && programs->count == 0; i++)
		vector_each (file, &package->files) {
			const struct source_path *path = source_at(resolver->source, *file);
			if (layout_use(*file) == uses[i] && form_is_program(resolver, path))
				vector_push(programs, path);
		}
}

int package_make_plain(const struct source *source, const struct unpacked_package *package,
		       struct request *plain, struct error *err)
{
	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, source);
	cleanup_vector source_path_list programs = { 0 };
	list_programs(&resolver, package, &programs);
	if (programs.count == 0)
		return fail(err,
			    cure("specify a program, and pass the package to --from or --package"),
			    "%s: the package has no program", plain->program);

	cleanup_free char *name = control_field(package->control ?: "", "Package");
	const struct form form = { .source = source,
				   .real = source_at(source, "/"),
				   .given = plain->program,
				   .is_package = true };
	return form_choose_programs(&form, *name ? name : path_name(form.given), &resolver,
				    &programs, plain, err);
}
