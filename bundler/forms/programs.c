/* The programs in a folder, as entries of a request. */
#include "bundler/forms/forms.h"

#include "bundler/resolve/process.h"
#include "bundler/resolve/script.h"
#include "common/base/path.h"

#include <string.h>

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
