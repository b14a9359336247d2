#include "bundler/link/link.h"

#include "bundler/link/bytecode.h"
#include "bundler/link/compiled_files.h"
#include "bundler/link/launch_record.h"
#include "bundler/link/provenance.h"
#include "bundler/link/redirect_table.h"
#include "bundler/link/relocation.h"
#include "bundler/link/repairs.h"
#include "bundler/link/shims.h"
#include "bundler/link/unserved_code.h"
#include "bundler/menu/menu.h"
#include "common/base/path.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"

#include <string.h>

static void warn_of_outward_links(const struct tree *tree)
{
	vector_each (link, &tree->gathering->outward_links) {
		const struct source_path *real = source_real(*link);
		cleanup_vector source_path_list children = { 0 };
		bool is_empty_folder = source_list(real, &children) == 0 && children.count == 0;
		if (real && !is_empty_folder && !tree_of(tree, real))
			warn("outward-link", cure("--add the target if the program needs it"),
			     "the symlink %s points to %s, which is not packed", (*link)->text,
			     real->text);
	}
}

static int link_added_libraries(struct tree *tree, const struct directive *directive,
				struct error *err)
{
	const struct gathering *gathering = tree->gathering;
	vector_each (library, &gathering->facts.added_libraries) {
		const struct tree_node *file = tree_of(tree, source_real(*library));
		cleanup_free char *link = path_join(gathering_tree_path(gathering, directive->path),
						    (*library)->name);
		if (file && !tree_at(tree, link) &&
		    !tree_add_link(tree, link, file->path, directive->reason, err))
			return -1;
	}
	return 0;
}

static int make_files(struct tree *tree, struct error *err)
{
	vector_each (directive, &tree->gathering->facts.directives) {
		if (directive->kind != DIRECTIVE_MAKE_FILE || tree_of(tree, directive->path))
			continue;
		if (!tree_add_file(tree, gathering_tree_path(tree->gathering, directive->path),
				   directive->text, strlen(directive->text), directive->reason,
				   err))
			return -1;
	}
	return 0;
}

static int add_menu_files(struct tree *tree, struct error *err)
{
	static const struct file_reason reason = { .text = "for the desktop menu" };
	cleanup_vector menu_file_list files = { 0 };
	if (menu_list_files(tree->gathering, &tree->pool, &files, err) < 0)
		return -1;
	vector_each (file, &files) {
		cleanup_free char *path = path_join("/" TREE_DESKTOP, file->path);
		if (!tree_at(tree, path) &&
		    !tree_add_file(tree, path, file->data, file->size, &reason, err))
			return -1;
	}
	return 0;
}

static int make_programs_loadable(struct tree *tree, struct search_changes *changes,
				  struct error *err)
{
	cleanup_vector added_need_list added_needs = { 0 };
	if (compatibility_fix(tree, &added_needs, err) < 0 ||
	    shims_add(tree, &added_needs, changes, err) < 0)
		return -1;
	return repairs_add(tree, changes, err);
}

int link_gathering(const struct gathering *gathering, struct linked *linked, struct error *err)
{
	*linked = (struct linked){ 0 };
	struct tree *tree = &linked->tree;
	if (gathering->request->paths == PATHS_MOUNT && gathering->request->sandbox)
		return fail(err, cure("remove one of the two options"),
			    "--paths mount does not work with --sandbox");
	if (tree_init(tree, gathering, err) < 0 || make_files(tree, err) < 0)
		return -1;
	warn_of_outward_links(tree);
	bytecode_keep_valid(tree);
	compiled_files_keep_order(tree);
	vector_each (directive, &gathering->facts.directives)
		if (directive->kind == DIRECTIVE_LINK_ADDED_LIBRARIES &&
		    link_added_libraries(tree, directive, err) < 0)
			return -1;

	cleanup(search_changes_free) struct search_changes changes = { 0 };
	if (redirect_table_add(tree, &linked->launch.mounts, err) < 0 ||
	    make_programs_loadable(tree, &changes, err) < 0 || provenance_add(tree, err) < 0 ||
	    add_menu_files(tree, err) < 0)
		return -1;
	relocate_environments(tree);
	unserved_code_warn(tree);
	launch_record_make(tree, &changes, &linked->launch);
	return 0;
}

void linked_free(struct linked *linked)
{
	launch_free(&linked->launch);
	tree_free(&linked->tree);
}
