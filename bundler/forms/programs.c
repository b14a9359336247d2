/* The programs in a folder or a package, as entries of a request. */
#include "bundler/forms/forms.h"

#include "bundler/resolve/process.h"
#include "bundler/resolve/script.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool form_is_program(struct resolver *resolver, const struct source_path *path)
{
	const struct source_path *real = source_real(path);
	/* A bundle there is likely what an earlier pack of this folder made. */
	if (!source_is_file(real) || source_is_bundle(real))
		return false;
	const struct elf_facts *elf = resolver_elf(resolver, real);
	if (elf)
		return !elf->defect && !elf_is_library(elf) &&
		       (elf->type == ET_EXEC || elf->type == ET_DYN);
	struct script script;
	return (source_status(real)->mode & 0111) && script_read(real, &script);
}

const char *form_program_path(const struct form *form, const struct source_path *program,
			      struct request *plain)
{
	if (form->is_package)
		return program->text;
	return form_path(form, source_under(program, form->real) + 1, &plain->pool);
}

/* A command that cannot start would fail the pack, so it is packed only as a file. */
static bool can_start(struct resolver *resolver, const struct source_path *path)
{
	struct script script;
	struct error ignored;
	if (script_read(path, &script))
		return script_find_program(resolver->source, path, script.shebang.interpreter,
					   &ignored);
	return process_start(resolver, source_real(path))->problems.count == 0;
}

void form_add_entries(const struct form *form, struct resolver *resolver,
		      const source_path_list *programs, struct request *plain)
{
	cleanup(table_free) struct table names = { 0 };
	table_add(&names, path_name(plain->program));
	vector_each (entry, &plain->entries)
		table_add(&names, pool_keep(&plain->pool, xstrndup(*entry, strcspn(*entry, "="))));
	vector_each (program, programs) {
		const char *name = (*program)->name;
		if (!strchr(name, '=') && can_start(resolver, *program) && table_add(&names, name))
			vector_push(&plain->entries,
				    pool_format(&plain->pool, "%s=%s", name,
						form_program_path(form, *program, plain)));
	}
}

/* How much of a name such as "Blender-4.2-linux" a program's name is; 0 for nothing. */
static size_t likeness(const char *program, const char *name)
{
	size_t length = strlen(program) - (text_ends_with(program, ".sh") ? strlen(".sh") : 0);
	if (strncasecmp(program, name, length) != 0 || isalpha((unsigned char)name[length]))
		return 0;
	return length;
}

/* Null if there is no telling. */
static const struct source_path *choose_main(const char *name, const source_path_list *programs)
{
	const struct source_path *best = programs->count == 1 ? programs->items[0] : NULL;
	size_t most = 0;
	vector_each (program, programs) {
		size_t length = likeness((*program)->name, name);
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
	cleanup_vector string_list names = { 0 };
	vector_each (program, programs)
		vector_push(&names, (*program)->name);
	cleanup_free char *list = string_list_join(&names, ", ");
	return fail(err,
		    cure("specify the main one, as in --entry %s=%s", programs->items[0]->name,
			 form_program_path(form, programs->items[0], plain)),
		    "%s: the %s has several programs: %.400s", form->given,
		    form->is_package ? "package" : "directory", list);
}

int form_choose_programs(const struct form *form, const char *name, struct resolver *resolver,
			 const source_path_list *programs, struct request *plain, struct error *err)
{
	const struct source_path *main = choose_main(name, programs);
	if (main)
		plain->program = form_program_path(form, main, plain);
	else if (plain->entries.count)
		plain->program = strchr(plain->entries.items[0], '=') + 1;
	else
		return fail_to_choose(form, programs, plain, err);
	form_add_entries(form, resolver, programs, plain);
	return 0;
}
