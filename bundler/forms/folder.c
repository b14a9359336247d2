/* An AppDir, which AppRun starts, or a vendor's folder, whose programs lie in bin or at its top. */
#include "bundler/forms/forms.h"

#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <string.h>

#define APP_RUN "AppRun"

static void make_app_dir(const struct form *form, struct request *plain)
{
	plain->program = form_path(form, APP_RUN, &plain->pool);
	char *name = pool_copy(&plain->pool, form->real->name);
	char *suffix = strcasestr(name, ".AppDir");
	if (suffix && suffix != name)
		*suffix = '\0';
	/* An extracted AppImage's folder has the same name for all, but its menu entry has not. */
	cleanup_vector source_path_list entries = { 0 };
	source_glob(form->real, "*.desktop", &entries);
	if (!suffix && entries.count == 1 && entries.items[0]->name[0] != '.') {
		name = pool_copy(&plain->pool, entries.items[0]->name);
		*strrchr(name, '.') = '\0';
	}
	plain->name = name;
	vector_push(&plain->variables, pool_format(&plain->pool, "APPDIR=%s", form->in_tree));
}

static void list_programs(struct resolver *resolver, const struct source_path *folder,
			  source_path_list *programs)
{
	cleanup_vector source_path_list paths = { 0 };
	layout_list_commands(folder, &paths);
	vector_each (path, &paths)
		if (form_is_program(resolver, *path))
			vector_push(programs, *path);
}

int folder_make_plain(const struct form *form, struct request *plain, struct error *err)
{
	if (path_depth(form->real->text) <= 1 &&
	    !source_is_file(source_join(form->real, APP_RUN)) &&
	    (!form->real->folder ||
	     host_path_is(form->real->text,
			  HOST_SOFTWARE | HOST_USER_FOLDER | HOST_STATE | HOST_DEVICE)))
		return fail(err, cure("specify a program in it"),
			    "%s: a system directory, not the directory of one application",
			    form->given);
	plain->whole_folder = form->given;
	if (source_is_file(source_join(form->real, APP_RUN))) {
		make_app_dir(form, plain);
		return 0;
	}

	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, form->source);
	static const char *const library_folders[] = { "lib", "lib64", "usr/lib", "." };
	for (size_t i = 0; i < COUNT(library_folders); i++)
		vector_push(&resolver.first_folders, source_join(form->real, library_folders[i]));
	cleanup_vector source_path_list programs = { 0 };
	list_programs(&resolver, form->real, &programs);
	if (programs.count == 0 && plain->entries.count == 0)
		return fail(err, cure("specify a program, and pass the directory to --add"),
			    "%s: the directory has no " APP_RUN
			    ", and no program at its top level or in bin",
			    form->given);
	return form_choose_programs(form, form->real->name, &resolver, &programs, plain, err);
}
