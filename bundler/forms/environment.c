/* An environment as PROGRAM: each of its commands is an entry. */
#include "bundler/forms/forms.h"

#include "bundler/environments/environment.h"
#include "bundler/packages/packages.h"
#include "bundler/resolve/script.h"
#include "common/base/warnings.h"
#include "common/format/bundle.h"

#include <string.h>
#include <strings.h>

/* Such a command would bring in the system's whole Python or Perl. */
static bool needs_other_interpreter(const struct form *form, const struct source_path *program)
{
	const struct source_path *final = script_final_program(form->source, program);
	return final && interpreter_rank(final->name) &&
	       environment_of_program(final) != form->real;
}

static void list_commands(const struct form *form, struct resolver *resolver,
			  source_path_list *commands)
{
	cleanup_vector source_path_list paths = { 0 };
	cleanup_vector string_list strays = { 0 };
	source_glob(form->real, "bin/*", &paths);
	vector_each (path, &paths) {
		if (!form_is_program(resolver, *path))
			continue;
		if (needs_other_interpreter(form, *path))
			vector_push(&strays, (*path)->name);
		else
			vector_push(commands, *path);
	}
	cleanup_free char *names = string_list_join(&strays, ", ");
	if (strays.count)
		warn("other-interpreter",
		     cure("to pack one with that interpreter, add it explicitly, as in --entry "
			  "%s=%s/bin/%s",
			  strays.items[0], form->given, strays.items[0]),
		     "these scripts use an interpreter outside the environment, so the bundle "
		     "cannot launch them: %.400s",
		     names);
}

/* The packages that came only because another needs them, by their keys. */
static void list_dependencies(struct packages *packages, const source_path_list *commands,
			      struct table *dependencies)
{
	cleanup_vector package_list waiting = { 0 };
	vector_each (command, commands)
		vector_push(&waiting, packages_owner(packages, *command));
	while (waiting.count) {
		const struct installed_package *package = waiting.items[--waiting.count];
		if (!package)
			continue;
		vector_each (other, &package->related[RELATION_DEPENDS])
			if (table_add(dependencies, (*other)->key))
				vector_push(&waiting, *other);
	}
}

/* The command that the environment is named after, or else its interpreter, or else the first that
 * its user asked for. */
static const struct source_path *choose_main(const struct form *form,
					     const source_path_list *commands)
{
	enum { IS_ASKED_FOR = 1, IS_INTERPRETER = 2, IS_NAMESAKE = 100 };
	cleanup(packages_free) struct packages *packages = packages_new(form->source);
	cleanup(table_free) struct table dependencies = { 0 };
	list_dependencies(packages, commands, &dependencies);

	const struct source_path *best = commands->items[0];
	size_t most = 0;
	vector_each (command, commands) {
		const struct installed_package *package = packages_owner(packages, *command);
		bool is_asked_for = !package || !table_get(&dependencies, package->key);
		size_t score = IS_INTERPRETER * interpreter_rank((*command)->name);
		score += is_asked_for ? IS_ASKED_FOR : 0;
		if (score && strcasecmp((*command)->name, form->real->name) == 0)
			score += IS_NAMESAKE;
		if (score > most) {
			most = score;
			best = *command;
		}
	}
	return best;
}

int environment_make_plain(const struct form *form, struct request *plain, struct error *err)
{
	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, form->source);
	cleanup_vector source_path_list commands = { 0 };
	list_commands(form, &resolver, &commands);
	if (commands.count == 0)
		return fail(err,
			    cure("install a program in the environment, or recreate it if its "
				 "Python is gone"),
			    "%s: the environment has no command in bin", form->given);

	plain->whole_folder = form->given;
	plain->program = form_program_path(form, choose_main(form, &commands), plain);
	const char *name = form->real->name;
	if (!plain->output)
		plain->output =
			pool_format(&plain->pool, "%s" BUNDLE_SUFFIX, name + (*name == '.'));
	/* An entry would keep its package in the bundle. */
	if (!plain->slim)
		form_add_entries(form, &resolver, &commands, plain);
	return 0;
}
