#include "bundler/link/repairs.h"

#include "bundler/elf/dynamic_section.h"
#include "common/base/path.h"

/* 0 if the file's search path keeps its tag. */
static int64_t new_tag_for(const struct search_changes *changes, const char *path,
			   const struct elf_facts *elf)
{
	if (table_get(&changes->to_runpath, path))
		return elf->rpath ? DT_RUNPATH : 0;
	return elf->runpath && table_get(&changes->to_rpath, path) ? DT_RPATH : 0;
}

static int repair_object(struct tree *tree, const struct search_changes *changes,
			 const struct object *object, struct error *err)
{
	struct tree_node *node = tree_of(tree, object->real);
	size_t depth = path_depth(node->path) - 1;
	int64_t new_tag = new_tag_for(changes, node->path, object->elf);
	bool has_new_needs = node->edits && node->edits->new_needs.count;
	if (!new_tag && !has_new_needs && !search_paths_need_repair(object->elf, depth))
		return 0;

	cleanup(elf_image_close) struct elf_image image;
	if (open_elf_image(object->real, &image) < 0)
		return fail_errno(err, cure("check its disk"), "cannot read %s",
				  object->real->text);
	if (!dynamic_section_repair(&image, depth, new_tag, tree_edits(tree, node)))
		return fail(err, cure("relink it against all the libraries that it uses"),
			    "%s: its dynamic section has no room for a repair", object->real->text);
	return 0;
}

int repairs_add(struct tree *tree, const struct search_changes *changes, struct error *err)
{
	cleanup(table_free) struct table repaired = { 0 };
	vector_each (loaded, &tree->gathering->facts.objects) {
		const struct process *process = loaded->process;
		if (!process->interpreter || !table_add(&repaired, loaded->object->real->key))
			continue;
		if (loaded->object == process->interpreter)
			tree_of(tree, loaded->object->real)->edits = process->loader->closing;
		else if (repair_object(tree, changes, loaded->object, err) < 0)
			return -1;
	}
	return 0;
}
