#include "bundler/link/compatibility.h"

#include "bundler/resolve/bindings.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/warnings.h"

#include <limits.h>
#include <string.h>

static void report_last_edit(const struct tree_node *node)
{
	report("repaired: %s %s", node->path, *vector_last(&node->edits->descriptions));
}

/* The loader initialises a library's needs before the library, so the provider becomes one. The
 * file has no room for a new string, but it does hold the symbol's name: a link of that name
 * leads to the provider, which the loader knows again by its inode. */
static int add_need(struct tree *tree, const struct unlisted_symbol *symbol,
		    added_need_list *added_needs, struct error *err)
{
	struct tree_node *user = tree_of(tree, symbol->user->real);
	const struct tree_node *provider = tree_of(tree, symbol->provider->real);
	if (symbol->would_rebind || strchr(symbol->name, '/') || strlen(symbol->name) > NAME_MAX) {
		warn("underlinked", cure("relink it against that library"),
		     "%s uses %s from %s without listing that library as a dependency, and this "
		     "cannot be repaired safely",
		     user->path, symbol->name, provider->path);
		return 0;
	}
	struct edits *edits = tree_edits(tree, user);
	if (!string_list_add_once(&edits->new_needs, symbol->name))
		return 0;

	const char *folder =
		gathering_tree_path(tree->gathering, source_real(symbol->provider->path->folder));
	cleanup_free char *link = path_join(folder, symbol->name);
	if (!tree_at(tree, link) &&
	    !tree_add_link(tree, link, provider->path, provider->reason, err))
		return -1;
	vector_push(added_needs, (struct added_need){ .user = symbol->user,
						      .name = symbol->name,
						      .provider = symbol->provider });
	edits_describe(edits,
		       "is initialised after %s, whose %s it uses without listing that library as "
		       "a dependency",
		       provider->path, symbol->name);
	report_last_edit(user);
	return 0;
}

static int order_libraries(struct tree *tree, const struct process *process,
			   added_need_list *added_needs, struct error *err)
{
	cleanup_vector unlisted_symbol_list unlisted = { 0 };
	bindings_find_unlisted(process, &unlisted);
	vector_each (symbol, &unlisted) {
		if (symbol->order_matters && add_need(tree, symbol, added_needs, err) < 0)
			return -1;
		if (!symbol->provider && symbol->user == process->program &&
		    process->host_needs.count == 0)
			warn("undefined-symbol",
			     cure("add the directory of the right build with -L"),
			     "no library defines %s, which %s requires", symbol->name,
			     symbol->user->real->text);
	}
	return 0;
}

/* Since 2.41, glibc refuses a plug-in that wants an executable stack unless the program has one. */
static void grant_executable_stack(struct tree *tree, const struct process *process)
{
	const struct object *plugin = NULL;
	bool glibc_refuses = false;
	vector_each (object, &process->objects) {
		glibc_refuses |= string_list_has(&(*object)->elf->versions, "GLIBC_2.41");
		if (!(*object)->at_start && (*object)->elf->wants_executable_stack)
			plugin = *object;
	}
	const struct elf_facts *program = process->program->elf;
	if (!glibc_refuses || !plugin || program->wants_executable_stack)
		return;
	/* A program without PT_GNU_STACK has no flags to change. */
	if (program->stack_flags_at == 0)
		return;
	struct tree_node *node = tree_of(tree, process->program->real);
	struct edits *edits = tree_edits(tree, node);
	edits_patch_number(edits, program->stack_flags_at, PF_R | PF_W | PF_X, 4);
	edits_describe(edits, "has an executable stack, which %s requires",
		       tree_of(tree, plugin->real)->path);
	report_last_edit(node);
}

int compatibility_fix(struct tree *tree, added_need_list *added_needs, struct error *err)
{
	vector_each (process, &tree->gathering->facts.processes) {
		if (!(*process)->interpreter)
			continue;
		if (order_libraries(tree, *process, added_needs, err) < 0)
			return -1;
		grant_executable_stack(tree, *process);
	}
	return 0;
}
