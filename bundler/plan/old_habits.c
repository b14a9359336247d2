#include "bundler/plan/old_habits.h"

#include "bundler/resolve/bindings.h"
#include "bundler/resolve/demands.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "runtime/checkup/checkup.h"

#include <limits.h>
#include <string.h>

/* The loader initialises a library's needs before the library, so the provider becomes one. The
 * file has no room for a new string, but it does hold the symbol's name: a link of that name
 * leads to the provider, which the loader knows again by its inode. */
static int add_need(struct plan *plan, struct process *process, const struct loose_symbol *symbol,
		    struct error *err)
{
	struct contents *contents = &plan->contents;
	struct node *user = contents_of(contents, symbol->user->real),
		    *provider = contents_of(contents, symbol->provider->real);
	if (symbol->would_rebind || strchr(symbol->name, '/') || strlen(symbol->name) > NAME_MAX) {
		warn("pack", cure("link it again with that library"),
		     "%s uses %s of %s without listing it, and that cannot be repaired safely",
		     user->path, symbol->name, provider->path);
		return 0;
	}
	cleanup_free char *folder =
		path_folder(source_real_place(&plan->source, symbol->provider->path));
	cleanup_free char *link =
		path_join(placement_map(&contents->placement, folder), symbol->name);
	if (!contents_at(contents, link) &&
	    !contents_make_link(contents, link, provider->path, provider->why, err))
		return -1;
	/* Every process that loads the repaired file has to find that name. */
	vector_each (other, &plan->processes)
		vector_each (object, &(*other)->objects)
			if (*other != process && text_equal((*object)->real, symbol->user->real))
				process_add_lookup(*other, symbol->name, symbol->provider->path,
						   (struct object *)symbol->provider);
	process_add_lookup(process, symbol->name, symbol->provider->path,
			   (struct object *)symbol->provider);

	struct edits *edits = contents_edits(contents, user);
	if (string_list_add_once(&edits->new_needs, symbol->name)) {
		edits_describe(edits,
			       "is initialised after %s, whose %s it uses without listing it",
			       provider->path, symbol->name);
		report("repaired: %s %s", user->path, *vector_last(&edits->descriptions));
	}
	return 0;
}

static int order_libraries(struct plan *plan, struct process *process, struct error *err)
{
	cleanup_vector loose_symbol_list loose = { 0 };
	bindings_find_loose(process, &loose);
	vector_each (symbol, &loose) {
		if (symbol->order_matters && add_need(plan, process, symbol, err) < 0)
			return -1;
		if (!symbol->provider && symbol->user == process->program &&
		    process->host_needs.count == 0)
			warn("pack", cure("name the folder of the right build with -L"),
			     "no library defines %s, which %s needs", symbol->name,
			     source_plain_path(symbol->user->real));
	}
	return 0;
}

/* Since 2.41, glibc refuses a plug-in that wants an executable stack unless the program has one. */
static void grant_executable_stack(struct plan *plan, const struct process *process)
{
	const struct object *wanting = NULL;
	bool is_strict = false;
	vector_each (object, &process->objects) {
		is_strict |= string_list_has(&(*object)->elf->versions, "GLIBC_2.41");
		if (!(*object)->at_start && (*object)->elf->wants_executable_stack)
			wanting = *object;
	}
	const struct elf_facts *program = process->program->elf;
	if (!is_strict || !wanting || program->wants_executable_stack)
		return;
	struct node *node = contents_of(&plan->contents, process->program->real);
	struct edits *edits = contents_edits(&plan->contents, node);
	edits_patch_number(edits, program->stack_flags_at, PF_R | PF_W | PF_X, 4);
	edits_describe(edits, "has an executable stack, which %s wants",
		       contents_of(&plan->contents, wanting->real)->path);
	report("repaired: %s %s", node->path, *vector_last(&edits->descriptions));
}

int old_habits_keep(struct plan *plan, struct error *err)
{
	vector_each (process, &plan->processes) {
		if (!(*process)->interpreter)
			continue;
		if (order_libraries(plan, *process, err) < 0)
			return -1;
		grant_executable_stack(plan, *process);
	}
	plan->launch.demands = demands_of(plan->processes.items[0]);
	if (plan->launch.demands.flags & DEMAND_SMALL_INODES)
		warn("pack", cure(SMALL_INODES_CURE), "%s " SMALL_INODES_MESSAGE,
		     plan->launch.name);
	return 0;
}
