/* An AppDir, which AppRun starts, or a vendor's folder, whose programs lie in bin or at its top. */
#include "bundler/forms/forms.h"

#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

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
	static const char *const patterns[] = { "*", "bin/*", "usr/bin/*" };
	for (size_t i = 0; i < COUNT(patterns); i++) {
		cleanup_vector source_path_list paths = { 0 };
		source_glob(folder, patterns[i], &paths);
		vector_each (path, &paths)
			if (form_is_program(resolver, *path))
				vector_push(programs, *path);
	}
}

/* How much of a folder's name such as "Blender-4.2-linux" a program's name is; 0 for nothing. */
static size_t likeness(const char *program, const char *folder)
{
	size_t length = strlen(program) - (text_ends_with(program, ".sh") ? strlen(".sh") : 0);
	if (strncasecmp(program, folder, length) != 0 || isalpha((unsigned char)folder[length]))
		return 0;
	return length;
}

/* Null if there is no telling. */
static const struct source_path *choose_main(const struct form *form,
					     const source_path_list *programs)
{
	const struct source_path *best = programs->count == 1 ? programs->items[0] : NULL;
	size_t most = 0;
	vector_each (program, programs) {
		size_t length = likeness((*program)->name, form->real->name);
		if (length > most) {
			most = length;
			best = *program;
		}
	}
	return best;
}

static int fail_to_choose(const struct form *form, const source_path_list *programs,
			  struct request *plain, struct error *err)
{
	if (programs->count == 0)
		return fail(err, cure("name a program, and give the folder to --add"),
			    "%s: the folder has no " APP_RUN
			    ", and no program at its top or in bin",
			    form->given);
	cleanup_vector string_list names = { 0 };
	vector_each (program, programs)
		vector_push(&names, (*program)->name);
	cleanup_free char *list = string_list_join(&names, ", ");
	return fail(err,
		    cure("name the main one, as in --entry %s=%s", programs->items[0]->name,
			 form_program_path(form, programs->items[0], plain)),
		    "%s: the folder has several programs: %.400s", form->given, list);
}

int folder_make_plain(const struct form *form, struct request *plain, struct error *err)
{
	if (path_depth(form->real->text) <= 1 &&
	    !source_is_file(source_join(form->real, APP_RUN)) &&
	    (!form->real->folder ||
	     host_path_is(form->real->text,
			  HOST_SOFTWARE | HOST_USER_FOLDER | HOST_STATE | HOST_DEVICE)))
		return fail(err, cure("name a program in it"),
			    "%s: a folder of the system, not of one application", form->given);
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

	const struct source_path *main = choose_main(form, &programs);
	if (main)
		plain->program = form_program_path(form, main, plain);
	else if (plain->entries.count)
		plain->program = strchr(plain->entries.items[0], '=') + 1;
	else
		return fail_to_choose(form, &programs, plain, err);
	form_add_entries(form, &resolver, &programs, plain);
	return 0;
}
